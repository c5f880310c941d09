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

/// A column of one of a few matrices, a pair of distant runs, or an index list.
core::Footprint random_with_gaps(Random &random) {
  const Address begin = 4096 + random.between(0, 4000);
  const core::Footprint run(Range{begin, begin + random.between(1, 12)});
  if (random.between(0, 3) != 0)
    return run.repeated(random.between(1, 20), 64 << random.between(0, 2));
  return core::Footprint::union_of(
      {run, run.shifted(random.between(20, 3000)), run.shifted(random.between(20, 3000))});
}

void expect_to_match(const std::vector<core::Operation *> &pending, const core::Footprint &bytes,
                     unsigned activities) {
  const Range range = bytes.hull();
  std::set<const Buffer *> expected;
  Address lowest = range.end;
  bool any_dies = false;
  bool any_writes = false;
  for (const core::Operation *operation : pending) {
    const Buffer &buffer = operation->buffers[0];
    const bool is_in_flight = buffer.state == core::BufferState::InFlight;
    const core::Activity activity = buffer.use.writes ? core::kWriting : core::kReading;
    const bool meets = buffer.use.footprint.intersects(bytes);
    if (meets && ((is_in_flight ? activity : core::kResting) & activities) != 0)
      expected.insert(&buffer);
    lowest = std::min(lowest, buffer.use.footprint.first_byte_in(range));
    any_dies = any_dies || buffer.use.lies_in(range);
    any_writes = any_writes || (meets && is_in_flight && buffer.use.writes);
  }
  std::set<const Buffer *> visited;
  buffer_index.for_each_over(bytes.piece(), activities, [&](const Buffer &buffer) {
    EXPECT_TRUE(visited.insert(&buffer).second);
    return true;
  });
  std::erase_if(visited,
                [&](const Buffer *buffer) { return !buffer->use.footprint.intersects(bytes); });
  EXPECT_EQ(visited, expected);
  EXPECT_EQ(buffer_index.clear_up_to(range), lowest);
  EXPECT_EQ(core::has_pending_buffer(range), any_dies);
  EXPECT_EQ(buffer_index.conflicts(buffer_index.own(), bytes.piece(), false), any_writes);
}

class RandomBuffers : public CoreTest {
protected:
  void compare_with_a_list(bool with_gaps);
};

TEST_F(RandomBuffers, AgreeWithAList) { compare_with_a_list(false); }
TEST_F(RandomBuffers, WithGapsAgreeWithAList) { compare_with_a_list(true); }

// Enough are pending for the lists to run full now and then.
void RandomBuffers::compare_with_a_list(bool with_gaps) {
  Random random(1);
  const auto random_bytes = [&] {
    return with_gaps ? random_with_gaps(random) : core::Footprint(random_range(random));
  };
  std::vector<core::Operation *> pending;
  for (int step = 0; step < 10000 && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    const auto size = static_cast<Address>(pending.size());
    const auto chosen = pending.begin() + random.between(0, std::max<Address>(size - 1, 0));
    if (random.between(0, 500) >= size) {
      core::Operation &operation =
          *pending.emplace_back(&make(random_bytes(), random.between(0, 1) == 0));
      operation.buffers[0].use.may_join_objects = with_gaps && random.between(0, 1) == 0;
      core::post(operation, core::BufferState::InFlight);
    } else if (random.between(0, 2) == 0) {
      buffer_index.put((*chosen)->buffers[0], random.between(0, 1) == 0
                                                  ? core::BufferState::Held
                                                  : core::BufferState::InFlight);
    } else {
      core::complete(**chosen);
      pending.erase(chosen);
    }
    expect_to_match(pending, random_bytes(), random.between(1, core::kAnyActivity));
  }
}

TEST_F(BufferIndex, PassesByTheOtherColumnsOfAMatrix) {
  constexpr Address kColumns = 1000;
  const auto column = [](Address i) {
    return core::Footprint(Range{4096, 4100}).repeated(4, 4 * kColumns).shifted(4 * i);
  };
  for (Address i = 0; i < kColumns; ++i) post(column(i));
  int visits = 0;
  buffer_index.for_each_over(column(100).piece(), core::kAnyActivity,
                             [&](const Buffer & /*buffer*/) { return ++visits != 0; });
  EXPECT_LE(visits, 65); // itself, and a list
}

TEST_F(BufferIndex, QuickFilterIsExactForSmallBlocks) {
  for (Address start = 4096; start < 4096 + 256; start += 16) {
    core::Operation &operation = post({start + 4, start + 8});
    for (Address begin = 4096 - 128; begin < 4096 + 384; begin += 16)
      for (Address size = 8; size <= 288; size += 16)
        EXPECT_EQ(buffer_index.may_contain({begin, begin + size}),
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

TEST_F(BufferIndex, ThreadsWithoutAnIndexShareOne) {
  const auto churn = [](core::Operation *operation) {
    for (int i = 0; i < 50000; ++i) {
      core::post(*operation, core::BufferState::InFlight);
      ASSERT_TRUE(core::has_pending_buffer(operation->buffers[0].hull()));
      core::complete(*operation);
      ASSERT_FALSE(core::has_pending_buffer(operation->buffers[0].hull()));
    }
  };
  std::vector<std::jthread> threads;
  for (Address begin = 4096; begin < 4112; begin += 4)
    threads.emplace_back(churn, &make(core::Footprint(Range{begin, begin + 4})));
}

} // namespace
} // namespace reqsan::test
