#pragma once

#include "common/support/range.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace reqsan::core {

class Pattern;

/// `count` copies, `stride` apart, of a run of `length` bytes or of a pattern that spans as many.
/// Its first and last bytes are always part of it. It does not own the pattern.
struct Piece {
  Address begin = 0;
  Address length = 0;
  Address count = 1;
  Address stride = 0;
  const Pattern *pattern = nullptr;

  friend bool operator==(const Piece &, const Piece &) = default;

  [[nodiscard]] Address end() const { return begin + (count - 1) * stride + length; }
  [[nodiscard]] Range hull() const { return {begin, end()}; }
  [[nodiscard]] bool is_run() const { return count == 1 && pattern == nullptr; }
  [[nodiscard]] Piece copy(Address index) const {
    return {begin + index * stride, length, 1, 0, pattern};
  }
};

/// An exact set of bytes, such as an operation reads or writes. A regular one takes constant space,
/// however many runs it has. Copies share their patterns, and may be used from any thread.
class Footprint {
public:
  constexpr Footprint() = default;
  explicit Footprint(Range run) : piece_{run.begin, run.empty() ? 0 : run.size()} {}
  Footprint(const Footprint &other) : Footprint(other.piece_) {}
  Footprint(Footprint &&other) noexcept : piece_(std::exchange(other.piece_, {})) {}
  Footprint &operator=(Footprint other) noexcept {
    std::swap(piece_, other.piece_);
    return *this;
  }
  ~Footprint() {
    if (piece_.pattern != nullptr) release(piece_.pattern);
  }

  static Footprint union_of(std::vector<Footprint> parts);

  [[nodiscard]] Footprint shifted(Address distance) const {
    Footprint result = *this;
    result.piece_.begin += distance;
    return result;
  }

  /// Returns the union of `count` copies that lie `stride` apart. The stride may be 0 or negative.
  [[nodiscard]] Footprint repeated(Address count, Address stride) const;

  /// The footprint must be contiguous.
  void move_run_to(Range run) {
    piece_.begin = run.begin;
    piece_.length = run.size();
  }

  [[nodiscard]] bool empty() const { return piece_.length == 0; }
  [[nodiscard]] bool is_contiguous() const { return piece_.is_run(); }
  [[nodiscard]] Address begin() const { return piece_.begin; }
  [[nodiscard]] Address end() const { return piece_.end(); }
  [[nodiscard]] Range hull() const { return piece_.hull(); }
  [[nodiscard]] const Piece &piece() const { return piece_; }

  [[nodiscard]] bool intersects(const Footprint &other) const;
  [[nodiscard]] bool intersects(Range range) const { return intersects(Footprint(range)); }

  /// Two pairs of footprints have the same fingerprint if one pair is the other, shifted.
  [[nodiscard]] std::uint64_t fingerprint_with(const Footprint &other) const;

  /// The result is the end of `window` if the footprint has no byte there.
  [[nodiscard]] Address first_byte_in(Range window) const;

  /// Calls `visit(Range)` for the runs inside `window`, cut to it, until it returns false. Runs
  /// come in no set order, and bytes that a datatype names twice may come twice.
  template <typename Visit> void for_each_run(Range window, Visit visit) const {
    visit_runs(window, &visit, [](void *context, Range run) -> bool {
      return (*static_cast<Visit *>(context))(run);
    });
  }

private:
  explicit Footprint(const Piece &piece) : piece_(piece) {
    if (piece_.pattern != nullptr) retain(piece_.pattern);
  }

  static Footprint as_pattern(std::vector<Footprint> sorted_parts);
  static void retain(const Pattern *pattern);
  static void release(const Pattern *pattern);
  void visit_runs(Range window, void *context, bool (*visit)(void *, Range)) const;

  Piece piece_;
};

} // namespace reqsan::core
