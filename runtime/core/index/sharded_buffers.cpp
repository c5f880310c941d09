#include "core/index/sharded_buffers.h"

#include "base/atomics.h"
#include "base/check.h"
#include "core/index/access_filter.h"
#include "platform/threads/concurrency.h"

#include <bit>

namespace reqsan::core {
namespace {

std::size_t tree_of(const Buffer &buffer) { return std::countr_zero(buffer.activity()); }

void mark_for_accesses(Buffer &buffer) {
  if (accesses_are_checked.load(std::memory_order_relaxed))
    update_access_filter(buffer, buffer.is_in_shard && buffer.state == BufferState::InFlight);
}

} // namespace

[[gnu::noinline]] bool ShardedBuffers::search_and_note(const Range &bytes, std::uint64_t &memo) {
  const std::uint64_t additions = additions_.load(std::memory_order_acquire);
  auto stop = [](const Buffer & /*buffer*/) { return false; };
  if (!empty() && !for_each_over(bytes, kAnyActivity, stop)) return true;
  memo = additions;
  return false;
}

ShardedBuffers::Shard &ShardedBuffers::shard_of(const Buffer &buffer) {
  unsigned level = 0;
  while (level + 1 < kRegionBits.size() &&
         region_of(buffer.hull.begin, level) != region_of(buffer.hull.end - 1, level))
    ++level;
  raise_to(levels_used_, level + 1);
  return shards_[level][region_of(buffer.hull.begin, level) % kShardsPerLevel];
}

void ShardedBuffers::link(Shard &shard, Buffer &buffer) {
  CHECK(shard.lock.is_held_by_this_thread());
  CHECK(!buffer.is_in_shard);
  CHECK(!buffer.hull.empty());
  shard.trees[tree_of(buffer)].insert(buffer);
  const Range hull{shard.begin.load(std::memory_order_relaxed),
                   shard.end.load(std::memory_order_relaxed)};
  if (hull.empty() || buffer.hull.begin < hull.begin)
    shard.begin.store(buffer.hull.begin, std::memory_order_relaxed);
  if (hull.empty() || buffer.hull.end > hull.end)
    shard.end.store(buffer.hull.end, std::memory_order_relaxed);

  buffer.is_in_filter = buffer.use.lies_where_it_starts() && starts_.add(buffer.hull.begin);
  if (!buffer.is_in_filter) unfiltered_.fetch_add(1, std::memory_order_relaxed);
  buffer.is_on_stack = this_thread.stack.contains(buffer.hull);
  if (!buffer.is_on_stack) raise_to(highest_off_stack_, buffer.hull.end);
  buffer.is_in_shard = true;
  counts_.fetch_add(buffer.is_on_stack ? kOneOnStack : kOneOffStack, std::memory_order_release);
  // Only the fast lane keeps memos, and they start as 0.
  if (!fast_lane_is_closed() || additions_ == 0) additions_.fetch_add(1, std::memory_order_release);
  mark_for_accesses(buffer);
}

void ShardedBuffers::unlink(Shard &shard, Buffer &buffer) {
  CHECK(shard.lock.is_held_by_this_thread());
  CHECK(buffer.is_in_shard);
  shard.trees[tree_of(buffer)].erase(buffer);
  if (buffer.hull.begin == shard.begin.load(std::memory_order_relaxed) ||
      buffer.hull.end == shard.end.load(std::memory_order_relaxed)) {
    Range all;
    for (const IntervalTree &tree : shard.trees)
      if (!tree.empty()) all = all.joined(tree.hull());
    shard.begin.store(all.begin, std::memory_order_relaxed);
    shard.end.store(all.end, std::memory_order_relaxed);
  }

  if (buffer.is_in_filter)
    starts_.remove(buffer.hull.begin);
  else
    unfiltered_.fetch_sub(1, std::memory_order_relaxed);
  buffer.is_in_shard = false;
  mark_for_accesses(buffer);
  counts_.fetch_sub(buffer.is_on_stack ? kOneOnStack : kOneOffStack, std::memory_order_relaxed);
}

[[gnu::noinline]] void ShardedBuffers::put(Buffer &buffer, BufferState state) {
  Shard &shard = shard_of(buffer);
  const std::lock_guard guard(shard.lock);
  if (buffer.is_in_shard) {
    // The hull and the filter stay as they are, so that no search misses it meanwhile.
    shard.trees[tree_of(buffer)].erase(buffer);
    buffer.state = state;
    shard.trees[tree_of(buffer)].insert(buffer);
    mark_for_accesses(buffer);
    return;
  }
  buffer.state = state;
  if (!buffer.death) link(shard, buffer);
}

[[gnu::noinline]] void ShardedBuffers::remove(Buffer &buffer) {
  Shard &shard = shard_of(buffer);
  const std::lock_guard guard(shard.lock);
  if (buffer.is_in_shard) unlink(shard, buffer);
}

Address ShardedBuffers::clear_up_to(Range range) {
  for_each_shard_over(range, [&](const Shard &shard) {
    for (const IntervalTree &tree : shard.trees) {
      tree.for_each_over(range, [&](const IntervalNode &node) {
        range.end = static_cast<const Buffer &>(node).use.footprint.first_byte_in(range);
        return node.hull.begin < range.end;
      });
    }
    return true;
  });
  return range.end;
}

} // namespace reqsan::core
