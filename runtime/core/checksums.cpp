#include "core/checksums.h"

#include "core/footprints/pattern.h"

#include <algorithm>

namespace reqsan::core {
namespace {

using detail::add_short_run;

constexpr std::size_t kMostArguments = 16;
// A buffer within these limits counts as small, and is always checksummed whole.
constexpr Address kMostBytes = 4096;
constexpr Address kMostRuns = 512;
// So are an origin's first large sends, as many as either of these allows.
constexpr Address kWholeSends = 8;
constexpr Address kWholeBytes = Address{8} << 20U;
// Later ones are covered by fixed samples, and by two slices that move on with each send. Their
// numbers are primes, so that a buffer which comes at every n-th send meets each slice of one kind.
constexpr Address kSamples = 16;
constexpr Address kSampleSize = 64;
constexpr std::array<Address, 2> kSlices{251, 241};

/// The processor works on several chains at once, so many words are added as four. Each round adds
/// 16 of them, which lie `step` apart.
[[gnu::always_inline]] inline std::uint64_t add_in_chains(std::uint64_t crc, Address &place,
                                                          Address step, std::size_t rounds) {
  std::array<std::uint64_t, 4> chains{crc, 0, 0, 0};
  for (; rounds != 0; --rounds) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i, place += 4 * step) add_to_four_crc32cs(chains, place, step);
  }
  // A CRC is linear, so if one joined the chains, equal changes in two of them could cancel.
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  return add_word_to_crc32c(0,
                            ((chains[0] * kOdd + chains[1]) * kOdd + chains[2]) * kOdd + chains[3]);
}

[[gnu::always_inline]] inline std::uint64_t add_run(std::uint64_t crc, Range run) {
  if (run.size() > detail::kLongestShortRun)
    crc = add_in_chains(crc, run.begin, 8, run.size() / 128);
  return run.empty() ? crc : add_short_run(crc, run);
}

template <Address kLength>
[[gnu::always_inline]] inline std::uint64_t add_cells(std::uint64_t crc, Address place,
                                                      Address step, std::size_t count) {
  for (; count != 0; --count, place += step) crc = add_to_crc32c<kLength>(crc, place);
  return crc;
}

[[gnu::noinline]] std::uint64_t add_runs(std::uint64_t crc, const Piece &piece) {
  Range run{piece.begin, piece.begin + piece.length};
  for (Address rest = piece.count; rest != 0; --rest, run = run.shifted(piece.stride))
    crc = add_run(crc, run);
  return crc;
}

/// Adds the runs of a piece that has no pattern.
[[gnu::always_inline]] inline std::uint64_t add_regular(std::uint64_t crc, const Piece &piece) {
  Address place = piece.begin;
  const auto count = static_cast<std::size_t>(piece.count);
  if (piece.length == 8 && count > 1) {
    if (count >= 16) crc = add_in_chains(crc, place, piece.stride, count / 16);
    return add_cells<8>(crc, place, piece.stride, count % 16);
  }
  return piece.length == 4 && count > 1 ? add_cells<4>(crc, place, piece.stride, count)
                                        : add_runs(crc, piece);
}

std::uint64_t add_pattern(std::uint64_t crc, const Piece &piece) {
  for (Address i = 0; i < piece.count; ++i) {
    for (const Footprint &part : piece.pattern->parts) {
      Piece placed = part.piece();
      placed.begin += piece.begin + i * piece.stride;
      crc = placed.pattern != nullptr ? add_pattern(crc, placed) : add_regular(crc, placed);
    }
  }
  return crc;
}

[[gnu::always_inline]] inline std::uint32_t checksum_of_whole(const Piece &piece) {
  return piece.pattern != nullptr ? add_pattern(detail::kFirstCrc, piece)
                                  : add_regular(detail::kFirstCrc, piece);
}

bool can_read_all(Range run) {
  for (Address page = run.begin / kPageSize; page <= (run.end - 1) / kPageSize; ++page)
    if (!can_read(page * kPageSize)) return false;
  return true;
}

/// An allocation with readable ends is readable whole, unless pages_need_probing is set.
[[gnu::always_inline]] inline bool needs_each_page_probed(const Buffer &buffer) {
  return (buffer.use.may_join_objects || pages_need_probing) && !stays_readable(buffer.hull());
}

/// Calls `visit(Range)` for the windows that a sample covers, until it returns false.
template <typename Visit>
bool for_each_window(const Footprint &footprint, Address sample, Visit visit) {
  const Range hull = footprint.hull();
  if (sample == 0) return visit(hull);
  const Address step = std::max<Address>(hull.size() - kSampleSize, 0) / (kSamples - 1);
  for (Address i = 0; i < kSamples; ++i) {
    const Address from = i + 1 < kSamples ? hull.begin + i * step : hull.end - kSampleSize;
    const Address first = footprint.first_byte_in({from, hull.end});
    if (!visit(Range{first, first + kSampleSize})) return false;
  }
  return std::ranges::all_of(kSlices, [&](Address slices) {
    const Address size = (hull.size() + slices - 1) / slices;
    const Address first = hull.begin + sample % slices * size;
    return visit(Range{first, first + size});
  });
}

[[gnu::noinline]] std::uint32_t checksum_by_runs(const Buffer &buffer) {
  const Footprint &footprint = buffer.use.footprint;
  const bool probes = needs_each_page_probed(buffer);
  const Address sample = buffer.sample != detail::kShortRun ? buffer.sample : 0;
  std::uint64_t crc = detail::kFirstCrc;
  Range probed;
  const auto add = [&](Range run) {
    if (probes && !probed.contains(run)) {
      if (!can_read_all(run)) return false;
      probed = {run.begin / kPageSize * kPageSize,
                (run.end - 1) / kPageSize * kPageSize + kPageSize};
    }
    if (sample != 0) crc = add_run(crc, run);
    return true;
  };
  if (!for_each_window(footprint, sample,
                       [&](Range window) { return footprint.for_each_run(window, add); }))
    return 0;
  return sample == 0 ? checksum_of_whole(footprint.piece()) : crc;
}

void choose_sample(Buffer &buffer) {
  buffer.sample = 0;
  const Footprint::Amount amount = buffer.use.footprint.amount();
  if ((amount.bytes <= kMostBytes && amount.runs <= kMostRuns) || options.checksum == Checksum::All)
    return;
  Relaxed<std::uint32_t> &sends = buffer.operation().posting.origin->large_sends;
  const Address earlier = sends;
  sends = earlier + 1;
  // A run costs at least a cache line.
  const Address cost = std::max(amount.bytes, amount.runs * Address{kCacheLineSize});
  if (earlier >= std::max(kWholeSends, kWholeBytes / std::max<Address>(cost, 1)))
    buffer.sample = 1 + earlier % (kSlices[0] * kSlices[1]);
}

// Libraries let a buffer be both the input and the output of one call, though the standard does
// not.
bool is_also_written(const Buffer &buffer) {
  // A partitioned operation has many buffers, and all go one way.
  if (buffer.operation().buffers.size() > kMostArguments) return false;
  const Range hull = buffer.hull();
  return std::ranges::any_of(buffer.operation().buffers, [&](const Buffer &other) {
    return other.use.writes && other.hull().overlaps(hull) &&
           other.use.footprint.intersects(buffer.use.footprint);
  });
}

/// The result is 0 if a byte that it needs cannot be read.
[[gnu::always_inline]] inline std::uint32_t checksum_of_any(const Buffer &buffer) {
  return buffer.sample == 0 && !needs_each_page_probed(buffer)
             ? checksum_of_whole(buffer.use.footprint.piece())
             : checksum_by_runs(buffer);
}

} // namespace

bool detail::has_any_changed(const Buffer &buffer) {
  const std::uint32_t now = checksum_of_any(buffer);
  return now != buffer.checksum && now != 0;
}

void detail::take_checksum_of_any(Buffer &buffer) {
  choose_sample(buffer);
  buffer.checksum = checksum_of_any(buffer);
}

void take_checksum(Buffer &buffer) {
  const Range hull = buffer.hull();
  buffer.use.is_summed = options.checksum != Checksum::Off &&
                         (buffer.operation().buffers.size() == 1 || !is_also_written(buffer)) &&
                         (stays_readable(hull) || has_readable_ends(hull));
  if (buffer.use.is_summed && buffer.use.footprint.piece().pattern != nullptr)
    detail::take_checksum_of_any(buffer);
  else
    take_plain_checksum(buffer);
}

} // namespace reqsan::core
