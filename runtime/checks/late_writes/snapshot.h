#pragma once

#include "core/footprints/footprint.h"

#include <span>

namespace reqsan::late_writes {

/// A copy of some bytes of the program's, to find out whether they change and to put them back.
class Snapshot {
public:
  /// Copies the bytes of `runs` that are in none of `holes`, in place of any earlier copy. Both are
  /// sorted by their starts, and must outlast the copy's use. The runs are disjoint.
  void take(std::span<const Range> runs, std::span<const Range> holes);

  /// Returns the range from the first changed byte to the last, which is empty if none has changed.
  [[nodiscard]] Range changes() const;

  // These three look only at the copied bytes that are part of `footprint` and lie in `window`.
  [[nodiscard]] Range hull_of(const core::Footprint &footprint, Range window) const;
  [[nodiscard]] Range changes_in(const core::Footprint &footprint, Range window) const;
  void restore(const core::Footprint &footprint, Range window) const;

private:
  struct Part {
    Range bytes;
    const std::byte *saved;
  };

  /// Returns what the holes leave of the runs. Most calls change nothing, and never need it.
  const std::vector<Part> &parts() const;

  /// Calls `visit(Range, const std::byte *copy)`.
  template <typename Visit>
  void for_each_part(const core::Footprint &footprint, Range window, Visit visit) const;

  std::span<const Range> runs_;
  std::span<const Range> holes_;
  std::vector<std::byte> bytes_; // those of the holes too
  mutable std::vector<Part> parts_;
  mutable bool has_parts_ = false;
};

} // namespace reqsan::late_writes
