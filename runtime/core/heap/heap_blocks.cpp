#include "core/heap/heap_blocks.h"

#include "base/check.h"
#include "base/memory.h"
#include "base/spin_lock.h"
#include "core/index/interval_tree.h"

#include <array>
#include <mutex>

namespace reqsan::core {
namespace {

// One region is one of malloc's arenas, so threads rarely meet. Blocks that cross from one region
// into the next have the last shard.
constexpr unsigned kRegionBits = 26;
constexpr std::size_t kRegionShards = 61;

struct alignas(kCacheLineSize) Shard {
  SpinLock lock;
  IntervalTree blocks;

  [[nodiscard]] IntervalNode *first_over(Range bytes) const {
    CHECK(lock.is_held_by_this_thread());
    IntervalNode *found = nullptr;
    blocks.for_each_over(bytes, [&](IntervalNode &node) {
      found = &node;
      return false;
    });
    return found;
  }

  void erase(IntervalNode *node) {
    blocks.erase(*node);
    memory::release(node, sizeof *node);
  }
};

constinit std::array<Shard, kRegionShards + 1> shards;

std::size_t region_of(Address byte) { return static_cast<std::size_t>(byte) >> kRegionBits; }

std::array<Shard *, 2> shards_for(Address byte) {
  return {&shards[region_of(byte) % kRegionShards], &shards.back()};
}

} // namespace

void add_heap_block(Range block) {
  if (block.empty()) return;
  Shard &shard =
      *shards_for(block.begin)[region_of(block.begin) == region_of(block.end - 1) ? 0 : 1];
  const std::lock_guard guard(shard.lock);
  // A block already here was freed unseen, or is this same block as a lower allocator saw it.
  while (IntervalNode *stale = shard.first_over(block)) shard.erase(stale);
  shard.blocks.insert(*new (memory::allocate(sizeof(IntervalNode)))
                          IntervalNode{block, 0, nullptr, nullptr});
}

Range take_heap_block(Address begin) {
  for (Shard *shard : shards_for(begin)) {
    const std::lock_guard guard(shard->lock);
    IntervalNode *node = shard->first_over({begin, begin + 1});
    if (node == nullptr || node->hull.begin != begin) continue;
    const Range block = node->hull;
    shard->erase(node);
    return block;
  }
  return {};
}

Object heap_block_at(Address byte) {
  for (Shard *shard : shards_for(byte)) {
    const std::lock_guard guard(shard->lock);
    if (const IntervalNode *node = shard->first_over({byte, byte + 1}))
      return {node->hull, &kHeapBlock};
  }
  return {};
}

} // namespace reqsan::core
