// Building footprints, in their most compact form.
#include "core/footprints/footprint.h"

#include "core/footprints/pattern.h"

#include <algorithm>

namespace reqsan::core {
namespace {

// No address space is this wide. A senseless count is cut to fit, so that no arithmetic overflows.
constexpr Address kWidestSpan = Address{1} << 57;

constinit std::atomic<std::uint64_t> patterns_made{0};

bool same_shape(const Piece &a, const Piece &b) {
  return a.length == b.length && a.count == b.count && a.stride == b.stride &&
         a.pattern == b.pattern;
}

void merge_touching_runs(std::vector<Footprint> &sorted_parts) {
  std::size_t last = 0;
  for (std::size_t next = 1; next < sorted_parts.size(); ++next) {
    Footprint &kept = sorted_parts[last];
    Footprint &part = sorted_parts[next];
    if (kept.is_contiguous() && part.is_contiguous() && part.begin() <= kept.end())
      kept = Footprint(Range{kept.begin(), std::max(kept.end(), part.end())});
    else if (++last != next)
      sorted_parts[last] = std::move(part);
  }
  sorted_parts.resize(last + 1);
}

} // namespace

void Footprint::retain(const Pattern *pattern) {
  pattern->references.fetch_add(1, std::memory_order_relaxed);
}

[[gnu::noinline]] void Footprint::release(const Pattern *pattern) {
  if (pattern->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete pattern;
}

Footprint Footprint::as_pattern(std::vector<Footprint> sorted_parts) {
  const Address begin = sorted_parts.front().begin();
  auto *pattern = new Pattern;
  pattern->serial = patterns_made.fetch_add(1, std::memory_order_relaxed) + 1;
  pattern->reach.reserve(sorted_parts.size());
  Address reach = 0;
  for (Footprint &part : sorted_parts) {
    part.piece_.begin -= begin;
    reach = std::max(reach, part.end());
    pattern->reach.push_back(reach);
    pattern->amount.bytes += part.amount().bytes;
    pattern->amount.runs += part.amount().runs;
  }
  pattern->parts = std::move(sorted_parts);
  return Footprint(Piece{begin, reach, 1, 0, pattern});
}

Footprint Footprint::union_of(std::vector<Footprint> parts) {
  std::erase_if(parts, [](const Footprint &part) { return part.empty(); });
  if (parts.empty()) return {};
  if (!std::ranges::is_sorted(parts, {}, &Footprint::begin))
    std::ranges::sort(parts, {}, &Footprint::begin);
  merge_touching_runs(parts);
  if (parts.size() == 1) return parts[0];

  const Address stride = parts[1].begin() - parts[0].begin();
  const auto irregular = [stride](const Footprint &a, const Footprint &b) {
    return !same_shape(a.piece_, b.piece_) || b.begin() - a.begin() != stride;
  };
  if (std::ranges::adjacent_find(parts, irregular) == parts.end())
    return parts[0].repeated(static_cast<Address>(parts.size()), stride);
  return as_pattern(std::move(parts));
}

[[gnu::noinline]] Footprint Footprint::repeated(Address count, Address stride) const {
  if (count <= 0 || empty()) return {};
  if (count == 1 || stride == 0) return *this;
  const Address step = stride < 0 ? -stride : stride;
  Address span = 0;
  if (__builtin_mul_overflow(count, step, &span) || span > kWidestSpan)
    return repeated(std::max<Address>(kWidestSpan / step, 1), stride);
  if (stride < 0) return shifted((count - 1) * stride).repeated(count, step);

  Piece result = piece_;
  if (piece_.pattern == nullptr && stride <= piece_.length) {
    // Each run grows into its copies, as when columns side by side make up rows.
    return Footprint(Range{piece_.begin, piece_.begin + (count - 1) * stride + piece_.length})
        .repeated(piece_.count, piece_.stride);
  }
  if (piece_.count == 1) {
    result.count = count;
    result.stride = stride;
  } else if (stride == piece_.count * piece_.stride) {
    result.count *= count;
  } else {
    return as_pattern({*this}).repeated(count, stride);
  }
  return Footprint(result);
}

} // namespace reqsan::core
