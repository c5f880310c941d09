// Inactive persistent operations, and the memory that is freed and handed out again under them.
#include "fake_library.h"

#include "core/heap/reuse.h"
#include "core/lifetimes.h"

namespace reqsan::test {
namespace {

using Reuse = CoreTest;

// These do as the allocator's hooks do.
void allocate(Range block) {
  if (core::may_hold_watched_byte(block)) core::note_allocation({block});
}
void release(Range block) {
  if (core::may_hold_watched_byte(block)) core::note_release(block.begin);
}

Range block_at(Address byte) {
  return core::allocation_at(byte).value_or(core::Allocation{}).bytes;
}

TEST_F(Reuse, BlockOfAnySizeThatCoversTheByteIsKnownWhileItLives) {
  constexpr Address kByte = Address{1} << 30U;
  const std::shared_ptr<void> watch = core::watch_for_reuse(kByte);
  for (const Address reach : {1, 100, 10'000, 10'000'000}) {
    const Range block{kByte - reach + 1, kByte + reach};
    allocate(block);
    EXPECT_EQ(block_at(kByte), block);
    release(block);
    EXPECT_TRUE(block_at(kByte).empty());
  }
  allocate({kByte - 100, kByte});
  allocate({kByte + 1, kByte + 100});
  EXPECT_TRUE(block_at(kByte).empty());
}

TEST_F(Reuse, BlockStaysKnownUntilItsLastByteIsUnwatched) {
  std::shared_ptr<void> first = core::watch_for_reuse(1000);
  std::shared_ptr<void> same_byte = core::watch_for_reuse(1000);
  std::shared_ptr<void> second = core::watch_for_reuse(1500);
  allocate({900, 2000});
  first.reset();
  second.reset();
  EXPECT_EQ(block_at(1000), (Range{900, 2000}));
  same_byte.reset();
  EXPECT_TRUE(block_at(1000).empty());
  EXPECT_FALSE(core::may_hold_watched_byte(kAddressSpace));
}

TEST_F(Reuse, MoreBytesThanTheFiltersCountAreAllWatched) {
  std::vector<std::shared_ptr<void>> watches(2048);
  for (Address byte = 0; byte < 2048; ++byte) watches[byte] = core::watch_for_reuse(4096 + byte);
  watches.erase(watches.begin(), watches.end() - 1);
  allocate({6140, 6150});
  EXPECT_EQ(block_at(6143), (Range{6140, 6150}));
}

TEST_F(Reuse, BlocksWhoseReuseCannotBeSeenAreHeldBackUpToALimit) {
  auto released = std::make_shared<int>(0);
  for (Address i = 1; i <= 1000; ++i) {
    const Range block{i * 64, i * 64 + 8};
    core::prepare(make(core::Footprint(block)));
    core::judge_death({.object = {block, &core::kHeapBlock},
                       .cause = core::Cause::Free,
                       .hold = {pointer_to(block.begin), [released](void *) { ++*released; }}});
  }
  EXPECT_EQ(*released, 1000 - 256);
  EXPECT_TRUE(findings.empty());
}

// One thread's MPI_Parrived may return after another's MPI_Wait.
TEST_F(Reuse, PartitionThatIsHandedBackAfterTheCompletionStaysIdle) {
  core::Operation &operation = make(core::Footprint(Range{1000, 1008}));
  core::prepare(operation);
  core::post(operation, core::BufferState::InFlight);
  core::complete(operation);
  core::take_out_of_flight(operation.buffers[0]);
  kill({1000, 1008}, core::Cause::Free);
  EXPECT_TRUE(findings.empty());
}

} // namespace
} // namespace reqsan::test
