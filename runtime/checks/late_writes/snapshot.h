#pragma once

#include "base/check.h"
#include "core/footprints/footprint.h"

#include <span>

namespace reqsan::late_writes {

/// A copy of some bytes of the program's, to find out whether they change and to put them back.
class Snapshot {
public:
  /// Of the footprint's bytes within `window`, less those that any of `excluded` has.
  Snapshot(const core::Footprint &footprint, Range window,
           std::span<const core::Footprint> excluded);

  [[nodiscard]] bool empty() const { return runs_.empty(); }

  [[nodiscard]] Range hull() const {
    CHECK(!empty());
    return {runs_.front().begin, runs_.back().end};
  }

  /// From the first byte that has changed to the last; empty if none has.
  [[nodiscard]] Range changes() const;

  void restore() const;

private:
  std::vector<Range> runs_; // sorted, and apart
  std::vector<std::byte> bytes_;
};

} // namespace reqsan::late_writes
