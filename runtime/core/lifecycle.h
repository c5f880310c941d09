// These are the steps of an operation's life. Only its owner takes them, with no lock of core/.
#pragma once

#include "core/operation.h"

namespace reqsan::core {

/// The program's current stack, which is captured only if there is something to report.
class LazyStack {
public:
  LazyStack() = default;
  LazyStack(const Stack *(*capture)(const void *), const void *context)
      : capture_(capture), context_(context) {}

  [[nodiscard]] bool is_known() const { return capture_ != nullptr; }
  [[nodiscard]] const Stack *get() const { return capture_(context_); }

private:
  const Stack *(*capture_)(const void *) = nullptr;
  const void *context_ = nullptr;
};

/// Checks an operation, or a blocking call's buffers, before the library sees them. The operation
/// must have its origin. `state` is the state that its buffers are about to have.
void judge_post(Operation &operation, BufferState state);

/// This step follows judge_post() if the operation will be InFlight after the call has returned.
void take_checksums(Operation &operation);

/// put_in_flight() puts a pending operation's Held buffer in flight. take_out_of_flight() makes it
/// Held again.
void put_in_flight(Buffer &buffer);
void take_out_of_flight(Buffer &buffer);

/// This step precedes a call that ends the operation and also lets other ranks write its buffers,
/// as a fence does to a put from a window. A buffer that is unchanged now is not compared again.
void settle_checksums(Operation &operation);

/// Checks guards and checksums after the library has used the buffers, while their objects live.
void judge_completion(Operation &operation, LazyStack stack);

/// Makes the operation pending, with its buffers Held or InFlight.
void post(Operation &operation, BufferState state);

/// Works like post(), for a layer that counts its posts itself.
void make_pending(Operation &operation, BufferState state);

/// Watches the buffers of a persistent operation that has not been started.
void prepare(Operation &operation);

/// Reports a buffer that has died, before a persistent operation is started again at `start`.
void judge_start(Operation &operation, const Stack *start);

/// Returns false if the operation was not pending. A persistent one's buffers become Idle again.
/// Without a stack, the program has not asked for the completion, and it is not judged.
bool complete(Operation &operation, LazyStack stack = {});

/// Ends the operation and stops watching its buffers, so that its record may be destroyed.
void retire(Operation &operation, LazyStack stack = {});

} // namespace reqsan::core
