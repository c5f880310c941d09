// These are the steps of an operation's life. Only its owner takes them, with no lock of core/.
#pragma once

#include "core/bounds.h"
#include "core/checksums.h"
#include "core/index/buffer_index.h"
#include "core/lazy_stack.h"

namespace reqsan::core {

enum class UseEnds : std::uint8_t { WithCall, AfterCall };

/// Checks a buffer before the library sees it, and takes its checksum if its use outlasts the call.
/// The operation must have its origin. `state` is the state that its buffers are about to have.
void judge_post(Buffer &buffer, BufferState state, UseEnds use_ends);

/// Tells whether judge_completion() would find nothing on a buffer that has not died.
[[gnu::always_inline]] inline bool is_unharmed(const Buffer &buffer, bool writes) {
  return (!buffer.use.has_guards || guards_are_intact(buffer.use.object)) &&
         (writes || !has_changed(buffer));
}

/// Checks guards and checksum after the library has used the buffer, while its object lives.
void judge_completion(const Buffer &buffer, LazyStack stack);

enum class Counts : std::uint8_t { AsPosted, Apart };

/// Makes the operation pending, with its buffers Held or InFlight.
void post(Operation &operation, BufferState state, Counts counts = Counts::AsPosted);

/// Puts a persistent operation with one buffer in flight, if judge_post() would find nothing.
/// Returns false, and changes nothing, for any other.
bool try_to_start_again(Operation &operation);

/// Returns false if the operation was not pending. A persistent one's buffers become Idle again.
/// Without a stack, the program has not asked for the completion, and it is not judged.
bool complete(Operation &operation, LazyStack stack = {});

/// Ends the operation and stops watching its buffers, so that its record may be destroyed.
void retire(Operation &operation, LazyStack stack = {});

/// put_in_flight() puts a pending operation's Held buffer in flight. take_out_of_flight() makes it
/// Held again.
void put_in_flight(Buffer &buffer);
void take_out_of_flight(Buffer &buffer);

/// This step precedes a call that ends the operation and also lets other ranks write its buffers,
/// as a fence does to a put from a window. A buffer that is unchanged now is not compared again.
[[gnu::always_inline]] inline void settle_checksums(Operation &operation) {
  if (operation.may_end_twice && operation.is_busy.exchange(true, std::memory_order_acquire))
    return;
  if (operation.pending.load(std::memory_order_relaxed) &&
      !operation.abandoned.load(std::memory_order_relaxed))
    for (Buffer &buffer : operation.buffers)
      if (!buffer.death() && !has_changed(buffer)) buffer.checksum = 0;
  operation.is_busy.store(false, std::memory_order_release);
}

/// Watches the buffers of a persistent operation that has not been started.
void prepare(Operation &operation);

/// Reports the buffers that have died, as a persistent operation is started again at its origin.
void judge_dead_buffers_at_start(Operation &operation);

} // namespace reqsan::core
