#include "core/access_filter.h"

#include "support/spin_lock.h"

#include <mutex>

std::uint8_t __reqsan_access_filter[2][reqsan::abi::kAccessFilterSize];

namespace reqsan::core {
namespace {

constexpr Address kGranule = abi::kAccessGranule;
constexpr Address kEntries = abi::kAccessFilterSize;

constinit SpinLock lock;

/// A counter that has been full stays so, since it has lost count. `change` is 1 or -1.
void count(std::span<std::uint8_t> counters, int change) {
  for (std::uint8_t &counter : counters)
    counter = counter == UINT8_MAX ? counter : counter + change;
}

void count_granules(std::span<std::uint8_t> table, Range granules, int change) {
  const std::size_t first = static_cast<std::size_t>(granules.begin) % table.size();
  const std::size_t size = std::min<std::size_t>(granules.size(), table.size());
  const std::size_t before_wrap = std::min(size, table.size() - first);
  count(table.subspan(first, before_wrap), change);
  count(table.first(size - before_wrap), change);
}

/// An access is looked up by its first byte, which may lie in the granule before a run.
Range granules_of(Range run) {
  return {(run.begin - (kGranule - 1)) / kGranule, (run.end - 1) / kGranule + 1};
}

void count_footprint(std::span<std::uint8_t> table, const Footprint &footprint, int change) {
  const Range hull = granules_of(footprint.hull());
  // Runs as close as this leave no granule out, and as many as this would hit most entries.
  const Piece &piece = footprint.piece();
  if ((piece.count > 1 && piece.stride <= 2 * kGranule) || piece.count > kEntries) {
    count_granules(table, hull, change);
    return;
  }
  Range latest;
  footprint.for_each_run(footprint.hull(), [&](Range run) {
    const Range granules = granules_of(run);
    // Neighbouring runs share granules, and counting each again would soon fill their counters.
    if (!granules.overlaps(latest)) count_granules(table, std::exchange(latest, {}), change);
    latest = latest.joined(granules);
    return true;
  });
  count_granules(table, latest, change);
}

} // namespace

void update_access_filter(Buffer &buffer, bool is_in_flight) {
  if (std::exchange(buffer.is_in_access_filter, is_in_flight) == is_in_flight) return;
  const int change = is_in_flight ? 1 : -1;
  const std::lock_guard guard(lock);
  count_footprint(__reqsan_access_filter[1], buffer.lending.footprint, change);
  if (buffer.lending.writes)
    count_footprint(__reqsan_access_filter[0], buffer.lending.footprint, change);
}

} // namespace reqsan::core
