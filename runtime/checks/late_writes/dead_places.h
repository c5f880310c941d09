#pragma once

#include "core/dead_buffers.h"

#include <map>
#include <set>
#include <span>
#include <tuple>

namespace reqsan::late_writes {

/// A Place holds the dead buffers that have the same origin and the same bytes. A defect in a loop
/// leaves many buffers behind, but only one place.
struct Place {
  core::Footprint footprint;
  Range window; // the footprint's hull, as far as it lies in the dead object
  const Stack *origin = nullptr;
  std::vector<const core::ListedBuffer *> buffers; // the oldest first
  std::size_t first_in_use = 0;                    // The buffers before this one are forgotten.
};

/// One thread's view of its dead buffers, which lasts from call to call. It may still have buffers
/// that the list has forgotten, so that the end of one costs little.
class DeadPlaces {
public:
  using Buffers = std::span<const std::shared_ptr<const core::ListedBuffer>>;

  /// Catches up with the list. Returns whether a buffer has died whose origin is new to the thread.
  bool update();

  [[nodiscard]] std::span<Place> places() { return places_; } // the oldest first
  [[nodiscard]] std::size_t buffer_count() const { return buffers_.size(); }

  /// Returns the bytes of all places, sorted and disjoint.
  [[nodiscard]] std::span<const Range> runs() const { return runs_; }

  /// Returns the buffers that no earlier call of this function has returned.
  Buffers take_new_buffers();

  /// Returns at most `most` buffers. Call after call, all of them get their turn.
  Buffers take_turn(std::size_t most);

private:
  using Key = std::tuple<const Stack *, Address, Address, Address, Address, Address, Address,
                         const core::Pattern *>;

  void clear();
  void add(const core::ListedBuffer &buffer);
  void join_runs();

  std::vector<std::shared_ptr<const core::ListedBuffer>> buffers_; // the oldest first
  std::vector<Place> places_;
  std::map<Key, std::size_t> positions_; // in `places_`
  std::vector<Range> runs_;
  std::set<const Stack *> origins_;
  std::uint64_t added_ = 0;     // the list's count at the last update
  std::uint64_t forgotten_ = 0; // the list's count when `buffers_` was last empty
  std::uint64_t newest_taken_ = 0;
  std::size_t next_turn_ = 0;
};

} // namespace reqsan::late_writes
