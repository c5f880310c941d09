#include "core/progress.h"

#include "core/bounds.h"
#include "core/buffer_index.h"
#include "core/dead_buffers.h"
#include "core/tally.h"
#include "core/thread_stacks.h"

namespace reqsan::core {
namespace {

bool is_persistent(const Operation &operation) { return operation.posting.creation != nullptr; }

void watch(Operation &operation, BufferState state) {
  for (Buffer &buffer : operation.buffers) {
    buffer_index.put(buffer, state);
    exclude_from_clear_ranges(buffer);
  }
}

void unwatch(Operation &operation) {
  for (Buffer &buffer : operation.buffers) buffer_index.remove(buffer);
}

} // namespace

[[gnu::noinline]] void judge_post(Operation &operation) {
  for (Buffer &buffer : operation.buffers) {
    if (buffer.lending.object.bytes.empty() || buffer.death) continue;
    if (!is_plainly_sound(buffer)) [[unlikely]]
      judge_bounds(buffer);
    if (has_guards(buffer.lending.object)) remember_operation_on_object(buffer);
  }
}

void judge_completion(const Operation &operation, Whereabouts whereabouts) {
  for (const Buffer &buffer : operation.buffers)
    if (has_guards(buffer.lending.object) && !buffer.death &&
        !guards_are_intact(buffer.lending.object)) [[unlikely]]
      report_changed_guard(buffer, whereabouts.stack());
}

void post(Operation &operation, BufferState state) {
  tally.count_post();
  operation.pending.store(true, std::memory_order_relaxed);
  watch(operation, state);
}

void prepare(Operation &operation) {
  operation.posting.creation = operation.posting.origin;
  watch(operation, BufferState::Idle);
}

void judge_start(Operation &operation, const Stack *start) {
  operation.posting.origin = start;
  for (const Buffer &buffer : operation.buffers) {
    if (!buffer.death) continue;
    if (buffer.lending.writes && buffer.death->leaves_stack_bytes()) add_dead_buffer(buffer);
    if (operation.reported.exchange(true)) continue;
    if (!claim(operation.posting.creation, Kind::DeadBufferPosted)) continue;
    raise({.kind = Kind::DeadBufferPosted,
           .stack = start,
           .object = buffer.death->object,
           .death = *buffer.death,
           .operations = {Evidence(buffer)}});
  }
  judge_post(operation);
}

bool complete(Operation &operation, Whereabouts whereabouts) {
  if (!operation.pending.load(std::memory_order_acquire)) return false;
  if (is_persistent(operation))
    for (Buffer &buffer : operation.buffers) buffer_index.put(buffer, BufferState::Idle);
  else
    unwatch(operation);
  if (any_dead_buffers()) [[unlikely]]
    forget_dead_buffers(&operation);
  if (whereabouts.are_known() && !operation.abandoned) judge_completion(operation, whereabouts);
  // Only now, since two threads may learn of one completion, and the other may not go on earlier.
  operation.pending.store(false, std::memory_order_release);
  return true;
}

void retire(Operation &operation, Whereabouts whereabouts) {
  if (!complete(operation, whereabouts) || is_persistent(operation)) unwatch(operation);
}

} // namespace reqsan::core
