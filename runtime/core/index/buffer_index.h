#pragma once

#include "core/index/recent_buffers.h"
#include "core/index/sharded_buffers.h"

namespace reqsan::core {

/// Finds buffers by address, from any thread. Buffers only ever move from the recent ones to the
/// shards, so a search that looks in that order misses none, though it may see one twice.
class BufferIndex {
public:
  [[nodiscard]] bool empty() const { return recent_.empty() && sharded_.empty(); }

  RecentBuffers &recent() { return recent_; }

  /// Adds a buffer that is not among the recent ones, or changes its state. One that has died stays
  /// out.
  void put(Buffer &buffer, BufferState state) { sharded_.put(buffer, state); }

  /// The buffer must not be among the recent ones. It may be out of the index already.
  void remove(Buffer &buffer) { sharded_.remove(buffer); }

  // A query that begins with "may" takes no lock. Its no is certain, and its yes is not.

  /// Tells whether a buffer may start in these bytes, or one with gaps may touch them.
  [[nodiscard]] bool may_contain(Range object) const {
    return recent_.may_contain(object) || sharded_.may_contain(object);
  }

  // These four are cheaper first steps of may_contain, each for one sort of object.
  [[nodiscard]] bool may_contain_on_stack(Range object) const {
    return !recent_.empty() || sharded_.may_contain_on_stack(object);
  }
  [[nodiscard]] bool may_contain_off_stack() const {
    return recent_.may_contain_off_stack() || sharded_.may_contain_off_stack();
  }
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_small(Range object) const {
    return recent_.may_contain_small(object) || sharded_.may_contain_small(object);
  }
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_near(Address block) const {
    return recent_.may_contain_near(block) || sharded_.may_contain_near(block);
  }

  /// Tells whether a buffer's hull may overlap these bytes.
  [[nodiscard]] bool may_overlap(Range bytes) const {
    return recent_.any_over(bytes) || !sharded_.empty();
  }

  /// This is exact, and suits bytes that are asked about often. See ShardedBuffers for `memo`.
  [[nodiscard]] bool overlaps(const Range &bytes, std::uint64_t &memo) {
    return recent_.any_over(bytes) || sharded_.overlaps(bytes, memo);
  }

  /// Calls `visit(Buffer &)`, under a lock, for the buffers with one of these activities whose
  /// hulls overlap `range`, until it returns false, and then returns false too.
  template <typename Visit> bool for_each_over(Range range, unsigned activities, Visit visit) {
    return (!recent_.any_over(range) || recent_.for_each_over(range, activities, visit)) &&
           (sharded_.empty() || sharded_.for_each_over(range, activities, visit));
  }

  /// Removes those buffers over `range` for which `decide(Buffer &)`, called under a lock, says so.
  template <typename Decide> void remove_if(Range range, Decide decide) {
    recent_.remove_if(range, decide);
    sharded_.remove_if(range, decide);
  }

  /// No byte of `range` below the result belongs to a buffer.
  Address clear_up_to(Range range) {
    auto narrow = [&](const Buffer &buffer) {
      range.end = buffer.use.footprint.first_byte_in(range);
      return true;
    };
    if (recent_.any_over(range)) recent_.for_each_over(range, kAnyActivity, narrow);
    return range.empty() ? range.end : sharded_.clear_up_to(range);
  }

private:
  RecentBuffers recent_;

  ShardedBuffers sharded_;
};

inline constinit BufferIndex buffer_index;

} // namespace reqsan::core
