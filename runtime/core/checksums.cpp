#include "core/checksums.h"

#include "support/options.h"

#include <algorithm>

#define XXH_INLINE_ALL

#include <xxhash.h>

namespace reqsan::core {
namespace {

constexpr std::size_t kMostArguments = 16;
// What counts as small, and is checksummed whole.
constexpr Address kMostBytes = 4096;
constexpr Address kMostRuns = 256;
// The sample of any other.
constexpr Address kSamples = 16;
constexpr Address kSampleSize = 64;

class Sum {
public:
  /// False if they cannot be read.
  bool add(Range bytes) {
    if (!readable_.contains(bytes)) {
      if (!can_read(bytes)) return is_valid_ = false;
      readable_ = {bytes.begin / kPageSize * kPageSize,
                   ((bytes.end - 1) / kPageSize + 1) * kPageSize};
    }
    value_ = XXH3_64bits(pointer_to(bytes.begin), bytes.size()) ^ value_ * 0x100000001b3U;
    return true;
  }

  [[nodiscard]] std::optional<std::uint64_t> result() const {
    return is_valid_ ? std::optional(value_) : std::nullopt;
  }

private:
  Range readable_;
  std::uint64_t value_ = 0;
  bool is_valid_ = true;
};

/// False if it has stopped early, because the footprint is not small.
bool add_whole(Sum &sum, const Footprint &footprint) {
  const bool is_limited = options.checksum != Checksum::All;
  Address bytes = 0;
  Address runs = 0;
  const auto is_too_much = [&] { return is_limited && (bytes > kMostBytes || runs > kMostRuns); };
  footprint.for_each_run(footprint.hull(), [&](Range run) {
    bytes += run.size();
    ++runs;
    return !is_too_much() && sum.add(run);
  });
  return !is_too_much();
}

/// From evenly spaced places, the first and last bytes among them.
void add_samples(Sum &sum, const Footprint &footprint) {
  const Range hull = footprint.hull();
  const Address step = std::max<Address>(hull.size() - kSampleSize, 0) / (kSamples - 1);
  for (Address i = 0; i < kSamples && sum.result(); ++i) {
    const Address from = i + 1 < kSamples ? hull.begin + i * step : hull.end - kSampleSize;
    const Address first = footprint.first_byte_in({from, hull.end});
    footprint.for_each_run({first, first + kSampleSize}, [&](Range run) { return sum.add(run); });
  }
}

/// Libraries let a buffer be both the input and the output of one call, though the standard does
/// not.
bool is_also_written(const Buffer &buffer) {
  // A partitioned operation has many buffers, and all go one way.
  return buffer.operation->buffers.size() <= kMostArguments &&
         std::ranges::any_of(buffer.operation->buffers, [&](const Buffer &other) {
           return other.lending.writes &&
                  other.lending.footprint.intersects(buffer.lending.footprint);
         });
}

} // namespace

std::optional<std::uint64_t> checksum_of(const Footprint &footprint) {
  Sum sum;
  if (!add_whole(sum, footprint)) add_samples(sum, footprint);
  return sum.result();
}

void take_checksum(Buffer &buffer) {
  buffer.checksum_kind = ChecksumKind::None;
  if (buffer.lending.writes || options.checksum == Checksum::Off) return;
  if (is_also_written(buffer)) return;
  const Address size = buffer.hull.size();
  if ((size == 4 || size == 8) && buffer.lending.footprint.is_contiguous() &&
      stays_readable(buffer.hull)) {
    buffer.checksum_kind = ChecksumKind::Word;
    buffer.checksum = word_in(buffer.hull);
  } else if (const std::optional<std::uint64_t> checksum = checksum_of(buffer.lending.footprint)) {
    buffer.checksum_kind = ChecksumKind::Hash;
    buffer.checksum = *checksum;
  }
}

bool has_changed(const Buffer &buffer) {
  if (buffer.checksum_kind == ChecksumKind::None) return false;
  if (is_word(buffer)) return word_in(buffer.hull) != buffer.checksum;
  return checksum_of(buffer.lending.footprint).value_or(buffer.checksum) != buffer.checksum;
}

} // namespace reqsan::core
