#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace reqsan::tools {

/// A RankSet's size follows the number of its ranges, not that of its ranks.
class RankSet {
public:
  void insert(int rank);

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] bool contains(int rank) const;

  /// Returns the other ranks of a job of `rank_count` ranks.
  [[nodiscard]] RankSet complement(int rank_count) const;

  /// The map leads from the first rank of each range to its last.
  [[nodiscard]] const std::map<int, int> &ranges() const { return ranges_; }

  /// Returns a text such as "[0-2,5]". Past `most_ranges` it goes on with "...".
  [[nodiscard]] std::string text(std::size_t most_ranges = SIZE_MAX) const;

  /// Returns a phrase such as "rank 3" or "ranks [0-2,5]", short enough for a sentence.
  [[nodiscard]] std::string phrase() const;

private:
  std::map<int, int> ranges_;
};

} // namespace reqsan::tools
