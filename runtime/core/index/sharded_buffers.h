#pragma once

#include "base/spin_lock.h"
#include "core/index/start_filter.h"
#include "core/operation.h"

#include <mutex>

namespace reqsan::core {

/// The part of the buffer index that takes any number of buffers. It is split by regions of memory,
/// each with a lock of its own, and a search takes no lock where a region has nothing near.
class ShardedBuffers {
public:
  [[nodiscard]] bool empty() const { return counts_.load(std::memory_order_relaxed) == 0; }

  [[nodiscard]] bool may_contain_off_stack() const {
    return counts_.load(std::memory_order_relaxed) >= kOneOffStack;
  }

  /// This rules out the main thread's stack however many
  /// buffers the heap holds.
  [[nodiscard]] bool may_contain_on_stack(Range object) const {
    const std::uint64_t counts = counts_.load(std::memory_order_acquire);
    return counts != 0 && (counts % kOneOffStack != 0 ||
                           highest_off_stack_.load(std::memory_order_relaxed) > object.begin);
  }

  // These are as in BufferIndex.
  void put(Buffer &buffer, BufferState state);
  void remove(Buffer &buffer);

  [[gnu::always_inline]] [[nodiscard]] bool may_contain_near(Address start) const {
    return __builtin_expect(static_cast<long>(empty()), 1) == 0 &&
           (unfiltered_.load(std::memory_order_relaxed) != 0 || starts_.may_contain_near(start));
  }
  [[gnu::always_inline]] [[nodiscard]] bool may_contain_small(Range object) const {
    return !empty() &&
           (unfiltered_.load(std::memory_order_relaxed) != 0 || starts_.may_contain_small(object));
  }
  [[nodiscard]] bool may_contain(Range object) const {
    return !empty() &&
           (unfiltered_.load(std::memory_order_relaxed) != 0 || starts_.may_contain(object));
  }

  /// Tells whether a buffer's hull overlaps these bytes. `memo` starts as 0, belongs to them, and
  /// spares the search until a buffer is added. Only the fast lane may use it.
  [[nodiscard]] bool overlaps(const Range &bytes, std::uint64_t &memo) {
    if (memo == additions_.load(std::memory_order_relaxed)) [[likely]]
      return false;
    return search_and_note(bytes, memo);
  }

  template <typename Visit>
  [[gnu::noinline]] bool for_each_over(Range range, unsigned activities, Visit &visit) {
    return for_each_shard_over(
        range, [&](const Shard &shard) { return visit_shard(shard, range, activities, visit); });
  }

  template <typename Decide> void remove_if(Range range, Decide &decide) {
    for_each_shard_over(range, [&](Shard &shard) {
      std::vector<Buffer *> chosen;
      visit_shard(shard, range, kAnyActivity, [&](Buffer &buffer) {
        if (decide(buffer)) chosen.push_back(&buffer);
        return true;
      });
      for (Buffer *buffer : chosen) unlink(shard, *buffer);
      return true;
    });
  }

  Address clear_up_to(Range range);

private:
  struct alignas(kCacheLineSize) Shard {
    SpinLock lock{LockRank::BufferShard};
    std::array<IntervalTree, 3>
        trees; // one for each Activity, so that a reader never walks past readers
    // These two are the hull of all three trees.
    std::atomic<Address> begin{0};
    std::atomic<Address> end{0};
  };

  // A buffer belongs to the first level at which it lies within one region.
  static constexpr std::array<unsigned, 4> kRegionBits{20, 26, 32, 63};
  // This is a prime, because thread stacks and malloc's arenas lie a power of two apart.
  static constexpr std::size_t kShardsPerLevel = 127;

  static std::size_t region_of(Address byte, std::size_t level) {
    return static_cast<std::size_t>(byte) >> kRegionBits[level];
  }

  template <typename Visit>
  static bool visit_shard(const Shard &shard, Range range, unsigned activities, Visit &&visit) {
    const auto visit_node = [&](IntervalNode &node) { return visit(static_cast<Buffer &>(node)); };
    for (unsigned tree = 0; tree < shard.trees.size(); ++tree)
      if ((activities & 1U << tree) != 0 && !shard.trees[tree].for_each_over(range, visit_node))
        return false;
    return true;
  }

  template <typename Visit> bool for_each_shard_over(Range range, Visit visit) {
    const unsigned levels = levels_used_.load(std::memory_order_relaxed);
    for (std::size_t level = 0; level < levels; ++level) {
      const std::size_t first = region_of(range.begin, level);
      const std::size_t count =
          std::min(region_of(range.end - 1, level) - first, kShardsPerLevel - 1) + 1;
      for (std::size_t region = first; region < first + count; ++region) {
        Shard &shard = shards_[level][region % kShardsPerLevel];
        if (range.begin >= shard.end.load(std::memory_order_relaxed) ||
            range.end <= shard.begin.load(std::memory_order_relaxed))
          continue;
        const std::lock_guard guard(shard.lock);
        if (!visit(shard)) return false;
      }
    }
    return true;
  }

  bool search_and_note(const Range &bytes, std::uint64_t &memo);
  Shard &shard_of(const Buffer &buffer);
  void link(Shard &shard, Buffer &buffer);
  void unlink(Shard &shard, Buffer &buffer);

  // The low half counts the buffers on the stack of the thread that posted them, the high half the
  // rest.
  static constexpr std::uint64_t kOneOnStack = 1;
  static constexpr std::uint64_t kOneOffStack = std::uint64_t{1} << 32U;
  std::atomic<std::uint64_t> counts_{0};
  std::atomic<std::size_t> unfiltered_{0}; // buffers that their first byte cannot stand for
  // Threads seldom write these, and so they have a cache line of their own.
  alignas(kCacheLineSize) std::atomic<std::uint64_t> additions_{0};
  std::atomic<Address> highest_off_stack_{0}; // ever
  std::atomic<unsigned> levels_used_{0};
  std::array<std::array<Shard, kShardsPerLevel>, kRegionBits.size()> shards_;
  StartFilter starts_;
};

} // namespace reqsan::core
