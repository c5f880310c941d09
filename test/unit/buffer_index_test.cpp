#include "fake_library.h"
#include "random.h"

#include "core/index/buffer_index.h"
#include "core/lifetimes.h"

#include <set>
#include <thread>

namespace reqsan::test {
namespace {

using core::Buffer;
using core::buffer_index;
using BufferIndex = CoreTest;

/// Of any size from a byte to many gigabytes, and often across the edge of a region.
Range random_range(Random &random) {
  const Address edge = random.between(1, 3) << random.between(18, 34);
  const Address size = random.between(1, Address{1} << random.between(0, 33));
  const Address begin = std::max<Address>(edge - random.between(-100, 2 * size), 1);
  return {begin, begin + size};
}

std::set<const Buffer *> found_over(Range range, unsigned activities) {
  std::set<const Buffer *> found;
  buffer_index.for_each_over(range, activities,
                             [&](const Buffer &buffer) { return found.insert(&buffer).second; });
  return found;
}

void expect_to_match(const std::vector<core::Operation *> &pending, Range range,
                     unsigned activities) {
  std::set<const Buffer *> expected;
  Address lowest = range.end;
  bool any_starts = false;
  for (const core::Operation *operation : pending) {
    const Buffer &buffer = operation->buffers[0];
    if (!buffer.hull.overlaps(range)) continue;
    if ((buffer.activity() & activities) != 0) expected.insert(&buffer);
    lowest = std::min(lowest, std::max(range.begin, buffer.hull.begin));
    any_starts = any_starts || range.contains(buffer.hull.begin);
  }
  EXPECT_EQ(found_over(range, activities), expected);
  EXPECT_EQ(buffer_index.clear_up_to(range), lowest);
  EXPECT_EQ(core::has_pending_buffer(range), any_starts);
  EXPECT_FALSE(any_starts && !buffer_index.may_contain_small(range));
}

TEST_F(BufferIndex, AgreesWithAList) {
  Random random(1);
  std::vector<core::Operation *> pending;
  for (int step = 0; step < 20000 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    const auto size = static_cast<Address>(pending.size());
    if (random.between(0, 200) >= size) {
      pending.push_back(&post(random_range(random), random.between(0, 1) == 0));
    } else {
      const auto chosen = pending.begin() + random.between(0, size - 1);
      core::complete(**chosen);
      pending.erase(chosen);
    }
    expect_to_match(pending, random_range(random), random.between(1, core::kAnyActivity));
  }
}

TEST_F(BufferIndex, QuickFilterIsExactForSmallBlocks) {
  for (Address start = 4096; start < 4096 + 256; start += 16) {
    core::Operation &operation = post({start + 4, start + 8});
    for (Address begin = 4096 - 128; begin < 4096 + 384; begin += 16)
      for (Address size = 8; size <= 128; size += 16)
        EXPECT_NE(!buffer_index.may_contain_small({begin, begin + size}),
                  (Range{begin, begin + size}.contains(start)));
    core::complete(operation);
  }
}

TEST_F(BufferIndex, FindsMoreBuffersAtOneAddressThanItsFilterCounts) {
  std::vector<core::Operation *> pending(1000);
  for (core::Operation *&operation : pending) operation = &post({4096, 4100}, false);
  for (core::Operation *operation : pending) {
    ASSERT_TRUE(core::has_pending_buffer({4096, 4100}));
    core::complete(*operation);
  }
  EXPECT_FALSE(buffer_index.may_contain({4096, 4100}));
}

TEST_F(BufferIndex, NeverLosesSightOfABufferThatLeavesTheRecentOnes) {
  for (int round = 0; round < 200; ++round) {
    core::Operation &operation = make(core::Footprint(Range{8192, 8196}));
    Buffer &buffer = operation.buffers[0];
    buffer_index.recent().aim(0, buffer, false);
    buffer_index.recent().fill(1);
    std::atomic<int> searches{0};
    std::atomic<bool> done{false};
    std::thread searcher([&] {
      for (; !done; ++searches) EXPECT_TRUE(core::has_pending_buffer({8192, 8196}));
    });
    while (searches == 0) std::this_thread::yield();
    buffer_index.recent().vacate(1, [&] { buffer_index.put(buffer, core::BufferState::InFlight); });
    done = true;
    searcher.join();
    core::retire(operation);
  }
}

TEST_F(BufferIndex, ThreadsShareAShard) {
  const auto churn = [](core::Operation *operation) {
    for (int i = 0; i < 50000; ++i) {
      core::post(*operation, core::BufferState::InFlight);
      ASSERT_TRUE(core::has_pending_buffer(operation->buffers[0].hull));
      core::complete(*operation);
      ASSERT_FALSE(core::has_pending_buffer(operation->buffers[0].hull));
    }
  };
  std::vector<std::jthread> threads;
  for (Address begin = 4096; begin < 4112; begin += 4)
    threads.emplace_back(churn, &make(core::Footprint(Range{begin, begin + 4})));
}

} // namespace
} // namespace reqsan::test
