#include "fake_library.h"

#include "core/index/buffer_index.h"
#include "core/index/thread_stacks.h"
#include "core/tally.h"

#include <thread>

namespace reqsan::test {
namespace {

using core::Footprint;
using Lifetimes = CoreTest;

TEST_F(Lifetimes, DeathUnderPendingOperationNamesIt) {
  const core::Operation &operation = post({1004, 1008});
  kill({1000, 1016});
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].kind, core::Kind::OutlivesStack);
  EXPECT_EQ(findings[0].object.bytes, (Range{1000, 1016}));
  ASSERT_EQ(findings[0].operations.size(), 1U);
  EXPECT_EQ(findings[0].operations[0].posting.origin, operation.posting.origin);
}

TEST_F(Lifetimes, CompletedOperationsAndNeighboursMayDie) {
  core::complete(post({2000, 2004}));
  post({1004, 1008});
  kill({2000, 2004});
  kill({1000, 1004});
  kill({1008, 1012});
  EXPECT_TRUE(findings.empty());
}

TEST_F(Lifetimes, ObjectInAGapMayDie) {
  post(Footprint(Range{1000, 1004}).repeated(3, 100));
  kill({1004, 1100});
  EXPECT_TRUE(findings.empty());
  kill({1200, 1204});
  EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Lifetimes, RunThatJoinsTwoObjectsDiesWithEither) {
  post({1000, 1008});
  kill({1004, 1008});
  EXPECT_TRUE(findings.empty());

  core::Operation &joined = make(Footprint(Range{2000, 2064}));
  joined.buffers[0].use.may_join_objects = true;
  core::post(joined, core::BufferState::InFlight);
  kill({2032, 2064});
  EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Lifetimes, NextObjectAtTheSameAddressIsNotBlamed) {
  post({1000, 1004});
  kill({1000, 1004});
  kill({1000, 1004});
  EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Lifetimes, OriginIsReportedOnce) {
  const Stack *origin = post({1000, 1004}).posting.origin;
  kill({1000, 1004});
  post({2000, 2004}).posting.origin = origin;
  kill({2000, 2004});
  EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Lifetimes, OperationWithTwoDeadBuffersIsReportedOnce) {
  core::Operation &operation = make(Footprint(Range{1000, 1004}));
  operation.add_buffer({.footprint = Footprint(Range{2000, 2004}), .object = {}});
  core::post(operation, core::BufferState::InFlight);
  kill({1000, 1004});
  kill({2000, 2004});
  EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Lifetimes, EachOriginOnOneObjectIsNamedAndRepeatsAreCounted) {
  for (Address i = 0; i < 10; ++i) post({1000 + i, 1001 + i});
  const Stack *loop = new_stack();
  for (Address i = 10; i < 15; ++i) post({1000 + i, 1001 + i}).posting.origin = loop;
  kill({1000, 1020});
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].operations.size(), 11U);
  EXPECT_EQ(findings[0].more_operations, 4U);
}

TEST_F(Lifetimes, AbandonedOperationNeedsTheLibrarysWord) {
  const std::uint64_t unchecked = core::tally.unchecked;
  abandoned_are_pending = false;
  post({1000, 1004}).abandoned = true;
  kill({1000, 1004});
  EXPECT_TRUE(findings.empty());
  EXPECT_EQ(core::tally.unchecked, unchecked + 1);

  abandoned_are_pending = true;
  post({2000, 2004}).abandoned = true;
  kill({2000, 2004});
  EXPECT_EQ(findings.size(), 1U);
}

TEST_F(Lifetimes, IdleBufferMayDieUnlessItIsStartedAgain) {
  core::Operation &operation = make(Footprint(Range{1000, 1004}));
  core::prepare(operation);
  core::judge_dead_buffers_at_start(operation);
  core::post(operation, core::BufferState::InFlight);
  core::complete(operation);
  kill({1000, 1004});
  EXPECT_TRUE(findings.empty());

  core::judge_dead_buffers_at_start(operation);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].kind, core::Kind::DeadBufferPosted);
}

class ClearRange : public CoreTest {
protected:
  static constexpr Range kStack{0x10000, 0x20000};

  void SetUp() override {
    CoreTest::SetUp();
    core::adopt_stack(kStack);
  }
  void TearDown() override {
    core::forget_stack();
    EXPECT_EQ(__reqsan_clear_range.size, 0U);
    CoreTest::TearDown();
  }

  static Range clear() {
    return Range::of(pointer_to(static_cast<Address>(__reqsan_clear_range.begin)),
                     __reqsan_clear_range.size);
  }
};

TEST_F(ClearRange, EndsAtTheLowestLentByte) {
  post({0x30000, 0x30004});
  EXPECT_EQ(clear(), kStack);
  post({0x18000, 0x18004});
  post({0x19000, 0x19004});
  EXPECT_EQ(clear(), (Range{0x10000, 0x18000}));
}

TEST_F(ClearRange, ShrinksForAnotherThreadsPost) {
  std::thread([this] { post({0x18000, 0x18004}); }).join();
  EXPECT_EQ(clear().end, 0x18000);
}

TEST_F(ClearRange, IgnoresTheGapOfAFootprintThatSpansIt) {
  post(Footprint(Range{0x100, 0x104}).repeated(2, 0x1f000));
  EXPECT_EQ(clear().end, 0x1f100);
}

TEST_F(ClearRange, WidensAfterNeedlessChecks) {
  post({0x19000, 0x19004});
  core::complete(post({0x18000, 0x18004}));
  for (int i = 0; i < 1000; ++i) core::note_needless_check();
  EXPECT_EQ(clear().end, 0x19000);
}

} // namespace
} // namespace reqsan::test
