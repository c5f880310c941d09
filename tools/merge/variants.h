// Variants tell how the ranks that share a hang, a crash or an exit differ. An entry shows only one
// rank's record.
#pragma once

#include "merge/record.h"
#include "ranks/rank_set.h"

namespace reqsan::merge {

struct Variant {
  tools::RankSet ranks;
  std::vector<std::string> facts; // those that not all ranks share, such as an operation
};

class Variants {
public:
  void add(const Record &record);

  /// Returns the variants in the order of their lowest ranks. There are none if all ranks are
  /// alike.
  [[nodiscard]] std::vector<Variant> all() const;

private:
  std::map<std::vector<std::string>, tools::RankSet> ranks_; // by their facts
};

/// Returns lines for a reader. Of many variants they show a few, and prefer those that stand out.
std::vector<std::string> lines_on(const Variants &variants);

} // namespace reqsan::merge
