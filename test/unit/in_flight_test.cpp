// The verdicts on buffers that are real memory: overlaps, checksums, bounds, guards and snapshots.
#include "fake_library.h"
#include "random.h"

#include "checks/late_writes/snapshot.h"
#include "core/bounds.h"
#include "core/checksums.h"
#include "core/overlaps.h"

#include <algorithm>
#include <cstring>
#include <future>

namespace reqsan::test {
namespace {

using core::Footprint;
using core::Kind;

class InFlight : public CoreTest {
protected:
  void SetUp() override {
    CoreTest::SetUp();
    readable = Range::of(memory.data(), memory.size());
  }

  [[nodiscard]] Footprint bytes(Address begin, Address end) const {
    return Footprint(Range{begin, end}).shifted(address_of(memory.data()));
  }

  static core::Operation &judge_and_post(core::Operation &operation) {
    core::judge_post(operation, core::BufferState::InFlight);
    core::take_checksums(operation);
    core::post(operation, core::BufferState::InFlight);
    return operation;
  }
  core::Operation &send(const Footprint &footprint) {
    return judge_and_post(make(footprint, false));
  }
  core::Operation &receive(const Footprint &footprint) {
    return judge_and_post(make(footprint, true));
  }

  core::LazyStack here() {
    return {[](const void *stack) { return static_cast<const Stack *>(stack); }, new_stack()};
  }

  /// Bytes 100 to 116, between guards.
  core::Operation &on_guarded_object(const Footprint &footprint) {
    info_.has_guards = true;
    for (const std::size_t guard : {100 - abi::kGuardSize, std::size_t{116}})
      for (std::size_t i = 0; i < abi::kGuardSize; i += 8)
        std::memcpy(&memory[guard + i], &abi::kGuardWord, 8);
    core::Operation &operation = make(footprint);
    operation.buffers[0].use.object = {bytes(100, 116).hull(), &info_};
    return operation;
  }

  static std::vector<Kind> kinds() {
    std::vector<Kind> found;
    found.reserve(findings.size());
    for (const core::Finding &finding : findings) found.push_back(finding.kind);
    return found;
  }

  std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(1 << 16);

private:
  abi::ObjectInfo info_{};
};

TEST_F(InFlight, ReadersAndInterleavedWritersShareNothing) {
  send(bytes(0, 100));
  send(bytes(50, 150));
  receive(bytes(200, 204).repeated(10, 8));
  receive(bytes(204, 208).repeated(10, 8));
  EXPECT_TRUE(findings.empty());
}

TEST_F(InFlight, OverlapNamesBothAndHasNoEcho) {
  core::Operation &older = send(bytes(0, 100));
  const core::Operation &newer = receive(bytes(99, 200));
  memory[99] = 1;
  core::complete(older, here());
  ASSERT_EQ(kinds(), std::vector{Kind::BufferOverlap});
  EXPECT_EQ(findings[0].operations[0].posting.origin, newer.posting.origin);
  EXPECT_EQ(findings[0].operations[1].posting.origin, older.posting.origin);
}

TEST_F(InFlight, ListsThatWereApartMayMeetElsewhere) {
  const Footprint list = Footprint::union_of({bytes(0, 1), bytes(4, 6), bytes(20, 21)});
  receive(list);
  core::complete(receive(list.shifted(2)));
  EXPECT_TRUE(findings.empty());
  receive(list.shifted(1));
  EXPECT_EQ(kinds(), std::vector{Kind::BufferOverlap});
}

TEST_F(InFlight, AbandonedOperationThatIsOverIsNoOverlap) {
  abandoned_are_pending = false;
  send(bytes(0, 100)).abandoned = true;
  receive(bytes(0, 100));
  EXPECT_TRUE(findings.empty());
}

TEST_F(InFlight, OnlyStoresDisturbASend) {
  send(bytes(0, 100));
  core::judge_access(bytes(10, 14), false, here());
  EXPECT_TRUE(findings.empty());
  core::judge_access(bytes(10, 14), true, here());
  EXPECT_EQ(kinds(), std::vector{Kind::BufferInFlight});
}

TEST_F(InFlight, EveryByteOfASmallSendCounts) {
  for (const Address size : {1, 4, 8, 100, 4096}) {
    for (Address byte = 0; byte <= size; ++byte) {
      findings.clear();
      core::Operation &operation = send(bytes(0, size));
      ++memory[byte];
      core::complete(operation, here());
      ASSERT_EQ(findings.size(), byte < size ? 1U : 0U) << byte << " of " << size;
    }
  }
}

TEST_F(InFlight, UnreadableSendIsLeftAlone) {
  core::complete(send(Footprint(Range{8, 16})), here());
  core::Operation &operation = send(bytes(0, 100));
  readable = {};
  pages_need_probing = true;
  ++memory[0];
  core::complete(operation, here());
  EXPECT_TRUE(findings.empty());
}

TEST_F(InFlight, FootprintMustStayInItsObject) {
  core::complete(judge_and_post(on_guarded_object(bytes(100, 116))), here());
  EXPECT_TRUE(findings.empty());
  core::complete(judge_and_post(on_guarded_object(bytes(100, 117))), here());
  core::complete(judge_and_post(on_guarded_object(bytes(99, 101))), here());
  EXPECT_EQ(kinds(), (std::vector{Kind::BufferOverflow, Kind::BufferOverflow}));
}

TEST_F(InFlight, ChangedGuardIsReportedOnceWithItsBytes) {
  core::Operation &operation = judge_and_post(on_guarded_object(bytes(100, 116)));
  memory[118] = 1;
  memory[119] = 2;
  core::complete(operation, here());
  ASSERT_EQ(kinds(), std::vector{Kind::CanaryClobbered});
  EXPECT_EQ(findings[0].damage.offset, 18);
  EXPECT_EQ(findings[0].damage.found, (std::vector<std::uint8_t>{1, 2}));
  EXPECT_TRUE(core::guards_are_intact(operation.buffers[0].use.object));
}

TEST_F(InFlight, GuardIsTheLibrarysFaultOnlyFromWhereItMovedTheWindow) {
  core::Operation &window = on_guarded_object(bytes(100, 116));
  core::note_moved_window(window.buffers[0], bytes(96, 100).begin());
  for (const std::size_t damaged : {96, 95}) {
    memory[damaged] = 0;
    core::judge_completion(window, here());
  }
  EXPECT_EQ(kinds(), (std::vector{Kind::MovedWindow, Kind::CanaryClobbered}));
}

TEST_F(InFlight, ChangeCountsOnlyUntilTheChecksumsAreSettled) {
  core::Operation &changed_before = send(bytes(0, 100));
  core::Operation &changed_after = send(bytes(100, 200));
  memory[0] = 1;
  core::settle_checksums(changed_before);
  core::settle_checksums(changed_after);
  memory[100] = 1;
  core::complete(changed_after, here());
  EXPECT_TRUE(findings.empty());
  core::complete(changed_before, here());
  EXPECT_EQ(kinds(), std::vector{Kind::BufferInFlight});
}

TEST_F(InFlight, SecondThreadToCompleteWaitsForTheFirstsVerdict) {
  struct Race {
    core::Operation &operation;
    const Stack *stack;
    mutable std::future<bool> second{};
  };
  const Race race{send(bytes(0, 100)), new_stack()};
  memory[0] = 1; // so that the first asks where it is, in the middle of its verdict
  const auto let_second_begin = [](const void *context) {
    const auto &[operation, stack, second] = *static_cast<const Race *>(context);
    second = std::async(std::launch::async, core::complete, std::ref(operation), core::LazyStack{});
    EXPECT_EQ(second.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    return stack;
  };
  EXPECT_TRUE(core::complete(race.operation, {let_second_begin, &race}));
  EXPECT_FALSE(race.second.get());
}

TEST_F(InFlight, SnapshotRestoresExactlyItsOwnBytes) {
  Random random(3);
  const auto random_footprint = [&] {
    const Address begin = random.between(0, 100);
    return bytes(begin, begin + random.between(1, 20))
        .repeated(random.between(1, 5), random.between(1, 30));
  };
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    const Footprint dead = random_footprint();
    const std::array rightful{random_footprint(), random_footprint()};
    const Range window = bytes(20, 200).hull();
    std::memset(memory.data(), 0, 300);
    std::vector<Range> holes;
    for (const Footprint &footprint : rightful) {
      footprint.for_each_run(footprint.hull(), [&](Range run) {
        holes.push_back(run);
        return true;
      });
    }
    std::ranges::sort(holes, {}, &Range::begin);
    late_writes::Snapshot snapshot;
    const std::array runs{bytes(0, 110).hull(), bytes(110, 300).hull()};
    snapshot.take(runs, holes);
    EXPECT_EQ(snapshot.changes(), Range{});
    const Address one = random.between(0, 299);
    memory[one] = 1;
    const Range changed = bytes(one, one + 1).hull();
    const bool is_rightful = rightful[0].intersects(changed) || rightful[1].intersects(changed);
    EXPECT_EQ(snapshot.changes(), is_rightful ? Range{} : changed);
    std::memset(memory.data(), 1, 300);
    EXPECT_EQ(snapshot.changes_in(dead, window), snapshot.hull_of(dead, window));
    snapshot.restore(dead, window);
    for (Address i = 0; i < 300; ++i) {
      const Footprint byte = bytes(i, i + 1);
      const bool is_own = byte.intersects(dead) && byte.intersects(window) &&
                          !byte.intersects(rightful[0]) && !byte.intersects(rightful[1]);
      EXPECT_EQ(memory[i], is_own ? 0 : 1) << "byte " << i << " in round " << round;
    }
  }
}

} // namespace
} // namespace reqsan::test
