#include "ranks/rank_set.h"

namespace reqsan::tools {

void RankSet::insert(int rank) {
  if (contains(rank)) return;
  auto after = ranges_.upper_bound(rank);
  int last = rank;
  if (after != ranges_.end() && after->first - 1 == rank) {
    last = after->second;
    after = ranges_.erase(after);
  }
  if (after != ranges_.begin() && std::prev(after)->second + 1 == rank)
    std::prev(after)->second = last;
  else
    ranges_.emplace_hint(after, rank, last);
}

std::int64_t RankSet::size() const {
  std::int64_t count = 0;
  for (const auto &[first, last] : ranges_) count += std::int64_t{last} - first + 1;
  return count;
}

bool RankSet::contains(int rank) const {
  const auto after = ranges_.upper_bound(rank);
  return after != ranges_.begin() && std::prev(after)->second >= rank;
}

RankSet RankSet::complement(int rank_count) const {
  RankSet others;
  int next = 0;
  for (const auto &[first, last] : ranges_) {
    if (first >= rank_count) break;
    if (next < first) others.ranges_[next] = first - 1;
    next = std::min(last, rank_count - 1) + 1;
  }
  if (next < rank_count) others.ranges_[next] = rank_count - 1;
  return others;
}

std::string RankSet::text(std::size_t most_ranges) const {
  std::string text;
  for (const auto &[first, last] : ranges_) {
    if (!text.empty()) text += ',';
    if (most_ranges-- == 0) return '[' + text + "...]";
    text += std::to_string(first) + (last != first ? '-' + std::to_string(last) : "");
  }
  return '[' + text + ']';
}

std::string RankSet::phrase() const {
  constexpr std::size_t kMostRanges = 20;
  return size() == 1 ? "rank " + std::to_string(ranges_.begin()->first)
                     : "ranks " + text(kMostRanges);
}

} // namespace reqsan::tools
