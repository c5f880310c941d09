#pragma once

#include "base/check.h"
#include "core/footprints/footprint.h"

#include <span>

namespace reqsan::late_writes {

/// A copy of some bytes of the program's, to find out whether they change and to put them back.
class Snapshot {
public:
  /// Copies the footprint's bytes within `window`, except for those in any of `excluded`.
  Snapshot(const core::Footprint &footprint, Range window,
           std::span<const core::Footprint> excluded);

  [[nodiscard]] bool empty() const { return runs_.empty(); }

  [[nodiscard]] Range hull() const {
    CHECK(!empty());
    return {runs_.front().begin, runs_.back().end};
  }

  /// Returns the range from the first changed byte to the last, which is empty if none has changed.
  [[nodiscard]] Range changes() const;

  void restore() const;

private:
  std::vector<Range> runs_; // sorted and disjoint
  std::vector<std::byte> bytes_;
};

} // namespace reqsan::late_writes
