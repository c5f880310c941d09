#include "core/progress.h"

#include "core/buffer_index.h"
#include "core/finding.h"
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
    if (!buffer.death || operation.reported.exchange(true)) continue;
    if (!claim(operation.posting.creation, Kind::DeadBufferPosted)) continue;
    raise({.kind = Kind::DeadBufferPosted,
           .stack = start,
           .object = buffer.death->object,
           .death = *buffer.death,
           .operations = {Evidence(buffer)}});
  }
}

bool complete(Operation &operation) {
  if (!operation.pending.load(std::memory_order_acquire)) return false;
  if (is_persistent(operation))
    for (Buffer &buffer : operation.buffers) buffer_index.put(buffer, BufferState::Idle);
  else
    unwatch(operation);
  // Only now, since two threads may learn of one completion, and the other may not go on earlier.
  operation.pending.store(false, std::memory_order_release);
  return true;
}

void retire(Operation &operation) {
  if (!complete(operation) || is_persistent(operation)) unwatch(operation);
}

} // namespace reqsan::core
