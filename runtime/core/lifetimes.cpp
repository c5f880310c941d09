#include "core/lifetimes.h"

#include "core/finding.h"
#include "core/tally.h"

#include <algorithm>

namespace reqsan::core {
namespace {

bool lies_in(const Buffer &buffer, Range object) {
  // A run that only spills into the object has too large a count. Its neighbour is not to blame.
  const Footprint &footprint = buffer.lending.footprint;
  return footprint.is_contiguous() ? object.contains(footprint.begin())
                                   : footprint.intersects(object);
}

/// The abandoned operations on the object that their library knows to be still going on.
std::vector<const Operation *> confirm_abandoned(Range object, Kind kind) {
  struct Suspect {
    const Operation *operation;
    const Library *library;
    const Stack *origin;
  };
  std::vector<Suspect> suspects;
  buffer_index.for_each_over(object, kAnyUse, [&](const Buffer &buffer) {
    const Operation &operation = *buffer.operation;
    if (operation.abandoned && lies_in(buffer, object))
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

} // namespace

[[gnu::noinline]] bool search_for_buffer_in(Range object) {
  if (SpinLock::any_held_by_this_thread()) return false;
  return !buffer_index.for_each_over(
      object, kAnyUse, [&](const Buffer &buffer) { return !lies_in(buffer, object); });
}

void judge_death(const Death &death) {
  const Range object = death.object.bytes;
  Finding finding{
      .kind = Kind::OutlivesStack, .stack = death.stack, .object = death.object, .death = death};
  const std::vector<const Operation *> confirmed = confirm_abandoned(object, finding.kind);

  buffer_index.remove_if(object, [&](Buffer &buffer) {
    if (!lies_in(buffer, object)) return false;
    buffer.death = std::make_unique<const Death>(death);
    if (buffer.state == BufferState::Idle) return true;
    Operation &operation = *buffer.operation;
    if (operation.abandoned && std::ranges::find(confirmed, &operation) == confirmed.end()) {
      tally.unchecked.fetch_add(1, std::memory_order_relaxed);
    } else if (!operation.reported.exchange(true)) {
      const bool is_new = claim(operation.posting.origin, finding.kind);
      if (is_new && finding.operations.size() < Finding::kMostOperations)
        finding.operations.emplace_back(buffer);
      else
        ++finding.more_operations;
    }
    return true;
  });
  if (!finding.operations.empty()) raise(finding);
}

} // namespace reqsan::core
