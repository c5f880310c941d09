#include "core/lifecycle.h"

#include "base/check.h"
#include "core/bounds.h"
#include "core/checksums.h"
#include "core/dead_buffers.h"
#include "core/index/buffer_index.h"
#include "core/index/thread_stacks.h"
#include "core/overlaps.h"
#include "core/tally.h"

#include <sched.h>

namespace reqsan::core {
namespace {

/// Two threads may learn of one completion, as by a wait and by a flush. Neither may return to the
/// program, which then reuses the buffers, while the other is still judging them.
class Exclusion {
public:
  explicit Exclusion(Operation &operation) : is_busy_(operation.is_busy) {
    while (is_busy_.exchange(true, std::memory_order_acquire)) sched_yield();
  }
  Exclusion(const Exclusion &) = delete;
  Exclusion &operator=(const Exclusion &) = delete;
  ~Exclusion() { is_busy_.store(false, std::memory_order_release); }

private:
  std::atomic<bool> &is_busy_;
};

BufferState state_of(const Buffer &buffer, BufferState operations) {
  return buffer.use.stays_in_place && operations == BufferState::InFlight ? BufferState::Held
                                                                          : operations;
}

void watch(Operation &operation, BufferState state) {
  for (Buffer &buffer : operation.buffers) {
    buffer_index.put(buffer, state_of(buffer, state));
    exclude_from_clear_ranges(buffer);
  }
}

void unwatch(Operation &operation) {
  for (Buffer &buffer : operation.buffers) buffer_index.remove(buffer);
}

} // namespace

[[gnu::noinline]] void judge_post(Operation &operation, BufferState state) {
  CHECK(operation.posting.origin != nullptr);
  CHECK(!SpinLock::any_held_by_this_thread());
  for (Buffer &buffer : operation.buffers) {
    buffer.checksum_kind = ChecksumKind::None;
    if (buffer.death) continue;
    if (!is_plainly_in_bounds(buffer)) judge_bounds(buffer);
    if (has_guards(buffer.use.object)) remember_operation_on_object(buffer);
    if (state_of(buffer, state) == BufferState::InFlight && buffer_index.may_overlap(buffer.hull))
      judge_overlap(buffer);
  }
}

void take_checksums(Operation &operation) {
  for (Buffer &buffer : operation.buffers)
    if (!buffer.death && !operation.reported && !buffer.use.stays_in_place) take_checksum(buffer);
}

void put_in_flight(Buffer &buffer) {
  if (buffer.death || buffer.state != BufferState::Held) return;
  judge_overlap(buffer);
  take_checksum(buffer);
  buffer_index.put(buffer, BufferState::InFlight);
}

void take_out_of_flight(Buffer &buffer) {
  const Exclusion exclusion(buffer.operation());
  // Another thread may have completed the operation since the library gave its answer.
  if (buffer.state == BufferState::InFlight) buffer_index.put(buffer, BufferState::Held);
}

void settle_checksums(Operation &operation) {
  if (operation.is_busy.exchange(true, std::memory_order_acquire)) return;
  for (Buffer &buffer : operation.buffers)
    if (operation.pending && !operation.abandoned && !buffer.death && !has_changed(buffer))
      buffer.checksum_kind = ChecksumKind::None;
  operation.is_busy.store(false, std::memory_order_release);
}

[[gnu::noinline]] void judge_completion(Operation &operation, LazyStack stack) {
  for (const Buffer &buffer : operation.buffers) {
    if (buffer.death) continue;
    if (has_guards(buffer.use.object) && !guards_are_intact(buffer.use.object))
      report_changed_guard(buffer, stack.get());
    if (!operation.reported && has_changed(buffer) && !operation.reported.exchange(true) &&
        claim(operation.posting.origin, Kind::BufferInFlight))
      raise({.kind = Kind::BufferInFlight,
             .stack = stack.get(),
             .object = buffer.use.object,
             .operations = {Evidence(buffer)}});
  }
}

void post(Operation &operation, BufferState state) {
  tally.count_post();
  make_pending(operation, state);
}

void make_pending(Operation &operation, BufferState state) {
  CHECK(state != BufferState::Idle);
  if (!operation.pending.load(std::memory_order_relaxed))
    tally.pending.fetch_add(1, std::memory_order_relaxed);
  operation.pending.store(true, std::memory_order_relaxed);
  watch(operation, state);
}

void prepare(Operation &operation) {
  CHECK(!operation.pending);
  operation.posting.creation = operation.posting.origin;
  watch(operation, BufferState::Idle);
}

void judge_start(Operation &operation, const Stack *start) {
  CHECK(operation.posting.is_persistent());
  CHECK(!operation.pending);
  operation.posting.origin = start;
  for (const Buffer &buffer : operation.buffers) {
    if (!buffer.death) continue;
    if (buffer.use.writes && buffer.death->leaves_stack_bytes()) add_dead_buffer(buffer);
    if (operation.reported.exchange(true)) continue;
    if (!claim(operation.posting.creation, Kind::DeadBufferPosted)) continue;
    raise({.kind = Kind::DeadBufferPosted,
           .stack = start,
           .object = buffer.death->object,
           .death = *buffer.death,
           .operations = {Evidence(buffer)}});
  }
}

bool complete(Operation &operation, LazyStack stack) {
  if (!operation.pending.load(std::memory_order_acquire)) return false;
  const Exclusion exclusion(operation);
  if (!operation.pending.load(std::memory_order_relaxed)) return false;
  if (operation.posting.is_persistent())
    for (Buffer &buffer : operation.buffers) buffer_index.put(buffer, BufferState::Idle);
  else
    unwatch(operation);
  if (any_dead_buffers()) [[unlikely]]
    forget_dead_buffers(&operation);
  if (stack.is_known() && !operation.abandoned) judge_completion(operation, stack);
  for (Buffer &buffer : operation.buffers)
    if (buffer.death && !operation.posting.is_persistent()) buffer.death->hold.reset();
  operation.pending.store(false, std::memory_order_release);
  tally.pending.fetch_sub(1, std::memory_order_relaxed);
  return true;
}

void retire(Operation &operation, LazyStack stack) {
  if (!complete(operation, stack) || operation.posting.is_persistent()) unwatch(operation);
}

} // namespace reqsan::core
