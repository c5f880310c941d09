#include "core/checksums.h"

#include "common/job/options.h"

#include <algorithm>
#include <bit>
#include <optional>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace reqsan::core {
namespace {

constexpr std::size_t kMostArguments = 16;
// A buffer within these limits counts as small, and is checksummed whole.
constexpr Address kMostBytes = 4096;
constexpr Address kMostRuns = 512;
// A larger buffer is checksummed by samples.
constexpr Address kSamples = 16;
constexpr Address kSampleSize = 64;

bool is_word_sized(Address size) { return size == 4 || size == 8; }

class Sum {
public:
  explicit Sum(bool probes_each_page) : probes_each_page_(probes_each_page) {}

  /// Returns false if the bytes cannot be read.
  bool add(Range run) {
    for (Address page = run.begin / kPageSize;
         probes_each_page_ && page <= (run.end - 1) / kPageSize; ++page)
      if (std::exchange(latest_page_, page) != page && !can_read(page * kPageSize))
        return is_valid_ = false;
    mix(is_word_sized(run.size()) ? word_in(run) : XXH3_64bits(pointer_to(run.begin), run.size()));
    return true;
  }

  /// Adds a column of numbers without a call for each. Returns false for any other piece.
  bool add_column(const Piece &piece) {
    if (probes_each_page_ || piece.pattern != nullptr || !is_word_sized(piece.length)) return false;
    for (Address i = 0; i < piece.count; ++i) mix(word_in(piece.copy(i).hull()));
    return true;
  }

  [[nodiscard]] std::optional<std::uint32_t> result() const {
    return is_valid_ ? std::optional(hash_to_bits(value_ ^ value_ >> 32U, 32)) : std::nullopt;
  }

private:
  // For a given word, mixing maps sums one to one, so no later word hides a change.
  void mix(std::uint64_t word) { value_ = std::rotl(value_, 23) * 5 ^ word; }

  bool probes_each_page_;
  bool is_valid_ = true;
  Address latest_page_ = -1;
  std::uint64_t value_ = 0;
};

bool is_small(Address bytes, Address runs) {
  return options.checksum == Checksum::All || (bytes <= kMostBytes && runs <= kMostRuns);
}

/// Returns false if the footprint is not small, which for an irregular one shows only midway.
bool add_whole(Sum &sum, const Footprint &footprint) {
  const Piece &piece = footprint.piece();
  if (!is_small(piece.pattern == nullptr ? piece.count * piece.length : 0, piece.count))
    return false;
  if (sum.add_column(piece)) return true;
  Address bytes = 0;
  Address runs = 0;
  footprint.for_each_run(footprint.hull(), [&](Range run) {
    bytes += run.size();
    ++runs;
    return is_small(bytes, runs) && sum.add(run);
  });
  return is_small(bytes, runs);
}

/// Adds samples from evenly spaced places, which include the first and the last bytes.
void add_samples(Sum &sum, const Footprint &footprint) {
  const Range hull = footprint.hull();
  const Address step = std::max<Address>(hull.size() - kSampleSize, 0) / (kSamples - 1);
  for (Address i = 0; i < kSamples && sum.result(); ++i) {
    const Address from = i + 1 < kSamples ? hull.begin + i * step : hull.end - kSampleSize;
    const Address first = footprint.first_byte_in({from, hull.end});
    footprint.for_each_run({first, first + kSampleSize}, [&](Range run) { return sum.add(run); });
  }
}

/// An allocation with readable ends is readable whole, unless pages_need_probing is set.
bool needs_each_page_probed(const Buffer &buffer) {
  return (buffer.use.may_join_objects || pages_need_probing.load(std::memory_order_relaxed)) &&
         !stays_readable(buffer.hull);
}

bool has_readable_ends(Range hull) {
  return stays_readable(hull) ||
         (can_read(hull.begin) &&
          (hull.begin / kPageSize == (hull.end - 1) / kPageSize || can_read(hull.end - 1)));
}

/// The buffer's ends must have been readable. The result is empty if a needed byte is not.
std::optional<std::uint32_t> checksum_of(const Buffer &buffer) {
  const Footprint &footprint = buffer.use.footprint;
  Sum sum(needs_each_page_probed(buffer));
  if (!add_whole(sum, footprint)) add_samples(sum, footprint);
  return sum.result();
}

/// Libraries let a buffer be both the input and the output of one call, though the standard does
/// not.
bool is_also_written(const Buffer &buffer) {
  // A partitioned operation has many buffers, and all go one way.
  return buffer.operation().buffers.size() <= kMostArguments &&
         std::ranges::any_of(buffer.operation().buffers, [&](const Buffer &other) {
           return other.use.writes && other.use.footprint.intersects(buffer.use.footprint);
         });
}

} // namespace

void take_checksum(Buffer &buffer) {
  buffer.checksum_kind = ChecksumKind::None;
  if (buffer.use.writes || options.checksum == Checksum::Off) return;
  if (is_also_written(buffer)) return;
  if (is_word_sized(buffer.hull.size()) && buffer.use.footprint.is_contiguous() &&
      stays_readable(buffer.hull)) {
    buffer.checksum_kind = ChecksumKind::Word;
    buffer.checksum = checksum_of_word(buffer.hull);
  } else if (const std::optional<std::uint32_t> checksum =
                 has_readable_ends(buffer.hull) ? checksum_of(buffer) : std::nullopt) {
    buffer.checksum_kind = ChecksumKind::Hash;
    buffer.checksum = *checksum;
  }
}

bool has_changed(const Buffer &buffer) {
  if (buffer.checksum_kind == ChecksumKind::None) return false;
  if (is_word(buffer)) return checksum_of_word(buffer.hull) != buffer.checksum;
  if (buffer.checksum_kind == ChecksumKind::Word)
    return can_read(buffer.hull.begin) && can_read(buffer.hull.end - 1) &&
           checksum_of_word(buffer.hull) != buffer.checksum;
  return checksum_of(buffer).value_or(buffer.checksum) != buffer.checksum;
}

} // namespace reqsan::core
