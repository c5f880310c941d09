#pragma once

#include "core/index/recent_buffers.h"
#include "core/index/sharded_buffers.h"

namespace reqsan::core {

/// Finds buffers by address, from any thread. Buffers only ever move from the recent ones to the
/// shards, so a search that looks in that order misses none, though it may see one twice.
class BufferIndex {
public:
  [[nodiscard]] bool empty() const { return recent_.empty() && sharded_.empty(); }

  /// True only if no buffer touches this stack object.
  [[nodiscard]] bool plainly_spares(Range object) const {
    return recent_.empty() && sharded_.all_lie_below(object);
  }

  /// True only if no buffer is on the heap.
  [[nodiscard]] bool plainly_spares_heap() const {
    return recent_.all_on_stacks() && sharded_.all_on_stacks();
  }

  RecentBuffers &recent() { return recent_; }

  /// Adds a buffer that is not among the recent ones, or changes its state. One that has died stays
  /// out.
  void put(Buffer &buffer, BufferState state) { sharded_.put(buffer, state); }

  /// It is not among the recent ones, and may be out already.
  void remove(Buffer &buffer) { sharded_.remove(buffer); }

  /// Takes no lock. False only if no buffer starts in these bytes, and none with gaps touches them.
  [[nodiscard]] bool may_have_any_in(Range object) const {
    return recent_.may_have_any_in(object) || sharded_.may_have_any_in(object);
  }

  /// The first step of that, which settles it for most small objects.
  [[gnu::always_inline]] [[nodiscard]] bool plainly_has_none_in(Range object) const {
    return recent_.plainly_has_none_in(object) && sharded_.plainly_has_none_in(object);
  }

  /// A step before even that, for a small heap block. See StartFilter.
  [[gnu::always_inline]] [[nodiscard]] bool has_none_near(Address block) const {
    return recent_.has_none_near(block) && sharded_.has_none_near(block);
  }

  /// Takes no lock. False only if no buffer's hull overlaps these bytes.
  [[nodiscard]] bool may_have_any_over(Range bytes) const {
    return recent_.any_over(bytes) || !sharded_.empty();
  }

  /// Exact, for bytes that are asked about again and again. See ShardedBuffers for `memo`.
  [[nodiscard]] bool has_none_over(const Range &bytes, std::uint64_t &memo) {
    return !recent_.any_over(bytes) && sharded_.has_none_over(bytes, memo);
  }

  /// Calls `visit(Buffer &)`, under a lock, for the buffers with one of these uses whose hulls
  /// overlap `range`, until it returns false, and then returns false too.
  template <typename Visit> bool for_each_over(Range range, unsigned uses, Visit visit) {
    return (!recent_.any_over(range) || recent_.for_each_over(range, uses, visit)) &&
           (sharded_.empty() || sharded_.for_each_over(range, uses, visit));
  }

  /// Removes those buffers over `range` for which `decide(Buffer &)`, called under a lock, says so.
  template <typename Decide> void remove_if(Range range, Decide decide) {
    recent_.remove_if(range, decide);
    sharded_.remove_if(range, decide);
  }

  /// No byte of `range` below the result belongs to a buffer.
  Address clear_up_to(Range range) {
    auto narrow = [&](const Buffer &buffer) {
      range.end = buffer.lending.footprint.first_byte_in(range);
      return true;
    };
    if (recent_.any_over(range)) recent_.for_each_over(range, kAnyUse, narrow);
    return range.empty() ? range.end : sharded_.clear_up_to(range);
  }

private:
  RecentBuffers recent_;

  ShardedBuffers sharded_;
};

inline constinit BufferIndex buffer_index;

} // namespace reqsan::core
