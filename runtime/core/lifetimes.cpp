#include "core/lifetimes.h"

#include "core/dead_buffers.h"
#include "core/tally.h"
#include "support/options.h"

#include <algorithm>

namespace reqsan::core {
namespace {

bool dies_in(const Buffer &buffer, const Death &death) {
  if (death.witness != 0) return buffer.lending.witness == death.witness;
  if (death.is_inside_library_call && buffer.operation().posting.call->library->is_intercepted)
    return false;
  // Pages can be unmapped from the middle of a buffer.
  return death.cause == Cause::Unmap ? buffer.lending.footprint.intersects(death.object.bytes)
                                     : buffer.lending.lies_in(death.object.bytes);
}

/// The abandoned operations on the object that their library knows to be still going on.
std::vector<const Operation *> confirm_abandoned(const Death &death, Kind kind) {
  struct Suspect {
    const Operation *operation;
    const Library *library;
    const Stack *origin;
  };
  std::vector<Suspect> suspects;
  buffer_index.for_each_over(death.object.bytes, kAnyUse, [&](const Buffer &buffer) {
    const Operation &operation = buffer.operation();
    if (operation.abandoned && dies_in(buffer, death))
      suspects.push_back({&operation, operation.posting.call->library, operation.posting.origin});
    return true;
  });

  std::vector<const Operation *> confirmed;
  for (const Suspect &suspect : suspects) {
    // Asking takes a while, and one is enough for a report.
    if (is_claimed(suspect.origin, kind) || !suspect.library->confirm_pending(suspect.operation))
      continue;
    confirmed.push_back(suspect.operation);
    break;
  }
  return confirmed;
}

void add_evidence(const Buffer &buffer, Finding &finding) {
  const bool is_new = claim(buffer.operation().posting.origin, finding.kind);
  if (is_new && finding.operations.size() < Finding::kMostOperations)
    finding.operations.emplace_back(buffer);
  else
    ++finding.more_operations;
}

} // namespace

[[gnu::noinline]] bool search_for_buffer_in(Range object) {
  if (SpinLock::any_held_by_this_thread()) return false;
  return !buffer_index.for_each_over(
      object, kAnyUse, [&](const Buffer &buffer) { return !buffer.lending.lies_in(object); });
}

bool search_for_buffer_over(Range pages) {
  return !buffer_index.for_each_over(pages, kAnyUse, [&](const Buffer &buffer) {
    return !buffer.lending.footprint.intersects(pages);
  });
}

void judge_death(const Death &death) {
  const Range object = death.object.bytes;
  if (void (*settle)(Range) = before_death.load()) settle(object);
  Finding finding{.kind = death.is_on_heap() ? Kind::OutlivesHeap : Kind::OutlivesStack,
                  .stack = death.stack,
                  .object = death.object,
                  .death = death};
  const std::vector<const Operation *> confirmed = confirm_abandoned(death, finding.kind);

  buffer_index.remove_if(object, [&](Buffer &buffer) {
    if (!dies_in(buffer, death)) return false;
    if ((buffer.lending.witness & kExcusedWitness) != 0) {
      buffer.operation().reported = true;
      tally.count_unchecked();
      return true;
    }
    buffer.death = std::make_unique<Death>(death);
    if (buffer.state == BufferState::Idle) {
      // It may never be used again, and then the program may map something else in its place.
      if (options.halt_on_error || death.cause == Cause::Unmap) buffer.death->hold.reset();
      return true;
    }
    Operation &operation = buffer.operation();
    if (operation.abandoned && std::ranges::find(confirmed, &operation) == confirmed.end()) {
      tally.count_unchecked();
      return true;
    }
    if (buffer.lending.writes && death.leaves_stack_bytes() &&
        operation.posting.call->library->is_intercepted)
      add_dead_buffer(buffer);
    if (!operation.reported.exchange(true)) add_evidence(buffer, finding);
    return true;
  });
  if (!finding.operations.empty()) raise(finding);
}

} // namespace reqsan::core
