#include "common/support/text.h"
#include "merge/identity.h"
#include "merge/markup.h"
#include "merge/merger.h"
#include "merge/writers.h"

#include <gtest/gtest.h>

#include <random>

namespace reqsan::merge {
namespace {

Record record_of(const std::string &kind, int rank, int ranks, const std::string &job = "j") {
  Record record;
  record.kind = kind;
  record.severity = kind == "summary" ? Severity::Note : Severity::Error;
  record.process = {rank, ranks, 1, "h", job};
  return record;
}

Record leak_at(int rank, const Trace &origin) {
  Record record = record_of("request-leak", rank, 1000);
  record.operations.push_back({"MPI_Isend", "", origin, "", "", {}});
  return record;
}

Record hang_in(const std::string &call, int rank, int ranks, const std::vector<int> &peers) {
  Record record = record_of("hang", rank, ranks);
  record.operations.push_back({call, "", {}, "current", "MPI_COMM_WORLD", {}});
  for (const int peer : peers) record.operations[0].peers.push_back({false, peer, peer});
  return record;
}

Merged merge(std::vector<Record> records) {
  Merger merger;
  for (Record &record : records) {
    merger.begin_file("file");
    merger.add(std::move(record));
    merger.end_file();
  }
  return std::move(merger).finish({});
}

TEST(RankSet, AgreesWithASet) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    RankSet ranks;
    std::set<int> expected;
    for (int step = 0; step < round % 50; ++step)
      ranks.insert(*expected.insert(static_cast<int>(random() % 30)).first);
    const RankSet others = ranks.complement(25);
    ASSERT_EQ(ranks.size(), std::ssize(expected));
    for (int rank = 0; rank < 31; ++rank) {
      ASSERT_EQ(ranks.contains(rank), expected.contains(rank));
      ASSERT_EQ(others.contains(rank), rank < 25 && !expected.contains(rank));
    }
    for (const auto &[first, last] : ranks.ranges()) ASSERT_FALSE(expected.contains(last + 1));
  }
}

TEST(Merge, OneDefectOnManyRanksIsOneEntry) {
  std::vector<Record> records;
  for (int rank = 999; rank >= 0; --rank) {
    Trace origin(2 + rank % 3, {"descend", "a.c", 9, "app", static_cast<unsigned>(rank)});
    origin[0].line = rank == 500 ? 4 : 5;
    records.push_back(leak_at(rank, origin));
  }
  const Merged merged = merge(records);
  ASSERT_EQ(merged.entries.size(), 2);
  EXPECT_EQ(extent_of(merged.entries[0]), "on rank 500 of 1000 (host h), 1 time");
  EXPECT_EQ(extent_of(merged.entries[1]), "on ranks [0-499,501-999] of 1000 (host h), 999 times");
  EXPECT_EQ(merged.entries[1].sample.process.rank, 0);
  // CI systems keep these, so they must never change.
  EXPECT_EQ(merged.entries[0].fingerprint, "e3038488b19fbe3a:1");
  EXPECT_EQ(merged.entries[1].fingerprint, "e3038488b19fbe3a:2");
}

TEST(Merge, TheCallersOfAVariablesFunctionMakeNoDifference) {
  for (const char *function :
       {"halo", "ns::Grid::halo(int) const", "void halo<int>()", "halo[abi:cxx11]()"}) {
    std::vector<Record> records;
    for (const char *caller : {"even", "odd"}) {
      records.push_back(leak_at(0, {{"post_halo(halo*)", "a.c", 20, ""},
                                    {function, "a.c", 9, ""},
                                    {caller, "a.c", 30, ""}}));
      records.back().object = {"ghosts", 4, "halo", "src/a.c", 8};
    }
    const Merged merged = merge(records);
    ASSERT_EQ(merged.entries.size(), 1) << function;
    EXPECT_EQ(suppressions_for(merged.entries[0].sample).at(0).patterns.size(), 3) << function;
  }
}

/// A frame of a program without inlining, so that each line has an address of its own.
SourceFrame at(const char *function, int line) {
  return {function, "a.c", line, "app", static_cast<unsigned>(line)};
}

/// The two events of a defect, each with the frames below its caller's.
struct Events {
  const char *kind;
  Trace earlier;
  Trace later;

  [[nodiscard]] Record called_by(const char *caller, int line, int later_line) const {
    Trace first = earlier;
    Trace second = later;
    first.insert(first.end(), {at(caller, line), at("main", line + 100)});
    second.insert(second.end(), {at(caller, later_line), at("main", line + 100)});
    Record record = record_of(kind, 0, 1);
    record.operations = {{"MPI_Irecv", "", first, record.kind == "hang" ? "awaited" : "", "", {}}};
    (record.kind.starts_with("dead-") ? record.death : record.stack) = second;
    if (record.kind == "buffer-overlap")
      record.operations.insert(record.operations.begin(), {"MPI_Isend", "", second, "", "", {}});
    return record;
  }
};

TEST(Merge, CallersMakeNoDifferenceButAWrappersDo) {
  for (const char *kind : {"buffer-overlap", "buffer-in-flight", "request-outlives-heap",
                           "dead-buffer-posted", "dead-frame-write", "hang"}) {
    const Events inside{kind, {at("post", 2), at("exchange", 10)}, {at("exchange", 11)}};
    const Merged one = merge({inside.called_by("f", 20, 20), inside.called_by("g", 30, 30)});
    ASSERT_EQ(one.entries.size(), 1) << kind;
    EXPECT_EQ(one.entries[0].rules.size(), inside.kind == std::string("hang") ? 0 : 1) << kind;

    const Events wrapped{kind, {at("post", 2)}, {at("finish", 5)}};
    EXPECT_EQ(
        merge({wrapped.called_by("f", 20, 21), wrapped.called_by("g", 30, 31)}).entries.size(), 2)
        << kind;
  }
}

TEST(Merge, ALoopAroundAWrapperIsItsCallersDefect) {
  const auto inlined = [](std::uintptr_t offset, const char *caller, int line) {
    return Trace{{"post", "a.c", 2, "app", offset}, {caller, "a.c", line, "app", offset}};
  };
  const auto unrolled = [&](const char *caller, int line) {
    Record record = record_of("buffer-overlap", 0, 1);
    record.operations = {{"MPI_Irecv", "", inlined(line + 1, caller, line), "", "", {}},
                         {"MPI_Irecv", "", inlined(line, caller, line), "", "", {}}};
    return record;
  };
  EXPECT_EQ(merge({unrolled("f", 20), unrolled("g", 30)}).entries.size(), 2);
  for (const int earlier_line : {2, 3}) {
    const Events loop{"buffer-overlap", {at("post", earlier_line)}, {at("post", 2)}};
    EXPECT_EQ(merge({loop.called_by("f", 20, 20), loop.called_by("g", 30, 30)}).entries.size(), 2);
  }
}

TEST(Merge, ACrashOrAnExitGoesByItsOwnLine) {
  const auto entries = [](const char *kind, const Trace &frames) {
    const Events events{kind, {}, frames};
    return merge({events.called_by("f", 20, 20), events.called_by("g", 30, 30)}).entries;
  };
  EXPECT_EQ(entries("exit-without-finalize", {at("quit", 3)}).size(), 1);
  EXPECT_EQ(entries("crash", {{"abort", "", 0, "/lib/libc.so.6"}, at("check", 3)}).size(), 2);
  const std::vector<Entry> crashes = entries("crash", {at("fill", 3)});
  ASSERT_EQ(crashes.size(), 1);
  EXPECT_EQ(lines_on(crashes[0].variants).back(), "        called from g a.c:30 < main a.c:130");
}

TEST(Merge, EachOperationAndReleaseOfAnEntryGetsARule) {
  Record first = Events{"request-outlives-heap", {at("left", 2)}, {}}.called_by("f", 20, 22);
  Record second = first;
  first.operations.push_back({"MPI_Isend", "", {at("right", 3), at("f", 21)}, "", "", {}});
  second.stack.insert(second.stack.begin(), at("tidy", 5));
  EXPECT_EQ(merge({first, second}).entries.at(0).rules,
            (std::set<std::string>{"request-outlives-heap:MPI_Irecv() < left < f @ f",
                                   "request-outlives-heap:MPI_Irecv() < left < f @ tidy < f",
                                   "request-outlives-heap:MPI_Isend() < right < f @ f"}));
}

TEST(Merge, AHangShowsTheRankThatStandsOut) {
  std::vector<Record> records;
  for (int rank = 0; rank < 100; ++rank) {
    const int source = rank < 50 ? 99 : rank - 1;
    records.push_back(hang_in("MPI_Recv", rank, 100, {source}));
    records.back().operations[0].arguments = "buf=0x" + std::to_string(rank) +
                                             ", source=" + std::to_string(source) +
                                             (rank == 90 ? ", tag=77" : ", tag=1");
  }
  const std::vector<std::string> lines = lines_on(merge(records).entries.at(0).variants);
  EXPECT_EQ(lines.at(1), "    Ranks [0-49]:");
  EXPECT_EQ(lines.at(2), "        MPI_Recv(source=99, tag=1)");
  EXPECT_EQ(lines.end()[-3], "    Rank 90:");
  EXPECT_EQ(lines.end()[-2], "        MPI_Recv(source=89, tag=77)");
  EXPECT_EQ(lines.back(), "    The JSON format has 35 more variants.");
}

TEST(Waits, OnlySomeCollectivesNeedEveryRank) {
  const auto is_certain = [](const char *call) {
    return merge({hang_in(call, 0, 2, {}), hang_in("MPI_Recv", 1, 2, {0})})
        .hangs.at(0)
        .is_cycle_certain;
  };
  for (const char *call : {"MPI_Allreduce", "MPI_Alltoall_c", "MPI_Comm_split"})
    EXPECT_TRUE(is_certain(call)) << call;
  for (const char *call : {"MPI_Alltoallv", "MPI_Alltoallw", "MPI_Allgatherv",
                           "MPI_Comm_create_group", "MPI_Comm_free", "MPI_Bcast"})
    EXPECT_FALSE(is_certain(call)) << call;
}

TEST(Waits, ALongRingIsACycle) {
  constexpr int kRanks = 50'000;
  std::vector<Record> records;
  records.reserve(kRanks);
  for (int rank = 0; rank < kRanks; ++rank)
    records.push_back(hang_in("MPI_Recv", rank, kRanks, {(rank + 1) % kRanks}));
  const Hang hang = merge(std::move(records)).hangs.at(0);
  EXPECT_EQ(hang.cycle.size(), kRanks);
  EXPECT_TRUE(sentences_on(hang).back().ends_with("49999 -> 0 (50000 ranks)."));
}

TEST(Waits, ACollectiveWaitsForThoseOutsideIt) {
  const Hang hang = merge({hang_in("MPI_Barrier", 0, 4, {}), hang_in("MPI_Barrier", 1, 4, {}),
                           hang_in("MPI_Recv", 2, 4, {1})})
                        .hangs.at(0);
  const std::vector<std::string> sentences = sentences_on(hang);
  EXPECT_EQ(sentences.at(1), "Ranks [0-1] wait in MPI_Barrier for ranks [2-3].");
  EXPECT_TRUE(sentences.at(3).starts_with("Rank 3 reported no hang"));
  EXPECT_EQ(sentences.at(4), "A cycle: 1 -> 2 -> 1 (2 ranks).");
}

TEST(Waits, ClaimNoMoreThanIsKnown) {
  const auto verdict = [](const std::vector<Record> &records) {
    return sentences_on(merge(records).hangs.at(0)).back();
  };
  EXPECT_EQ(verdict({hang_in("MPI_Recv", 0, 3, {1}), hang_in("MPI_Recv", 1, 3, {2})}),
            "These waits form no cycle.");
  EXPECT_EQ(verdict({hang_in("MPI_Recv", 0, 3, {1}), hang_in("MPI_Sendrecv", 1, 3, {0, 2})}),
            "A possible cycle: 0 -> 1 -> 0 (2 ranks).");
  Record elsewhere = hang_in("MPI_Recv", 1, 3, {0});
  elsewhere.process.job = "other";
  EXPECT_EQ(verdict({hang_in("MPI_Recv", 0, 3, {1}), elsewhere}), "These waits form no cycle.");
}

TEST(Waits, ThoseThatEndedAreNoDeadlock) {
  const auto verdict = [](const Record &next_on_rank_zero) {
    Merger merger;
    merger.begin_file("one");
    merger.add(hang_in("MPI_Recv", 1, 3, {0}));
    merger.end_file();
    merger.begin_file("zero");
    merger.add(hang_in("MPI_Recv", 0, 3, {1}));
    merger.add(next_on_rank_zero);
    merger.end_file();
    return sentences_on(std::move(merger).finish({}).hangs.at(0)).back();
  };
  EXPECT_EQ(verdict(record_of("summary", 0, 3)), "These waits form no cycle.");
  EXPECT_EQ(verdict(hang_in("MPI_Recv", 0, 3, {2})), "A possible cycle: 0 -> 1 -> 0 (2 ranks).");
  EXPECT_EQ(verdict(hang_in("MPI_Ssend", 0, 3, {1})), "A cycle: 0 -> 1 -> 0 (2 ranks).");
}

TEST(Text, OpensNoWorkflowCommand) {
  EXPECT_EQ(printable("::error::a"), "\\x3a:error::a");
  EXPECT_EQ(printable(" \u3000::error::a"), " \u3000\\x3a:error::a");
  EXPECT_EQ(printable("a ###[error]b ns::f"), "a ###\\x5berror]b ns::f");
  EXPECT_EQ(json_string("##[error]"), R"("##\u005berror]")");
  EXPECT_EQ(excerpt("::ns::f"), "'::ns::f'");
}

// The values are those of GitHub's upload action.
TEST(SourceFile, HashesLinesAsGitHubDoes) {
  for (const char *text : {" a\nb\n  \t\tc\n d", "a\r\nb\r\nc\r\nd"}) {
    EXPECT_EQ(SourceFile(text).line_hash(1), "271789c17abda88f:1");
    EXPECT_EQ(SourceFile(text).line_hash(2), "54703d4cd895b18:1");
    EXPECT_EQ(SourceFile(text).line_hash(5), "");
  }
  std::string repeated;
  for (int line = 0; line < 10; ++line) repeated += "Lorem ipsum dolor sit amet.\n";
  EXPECT_EQ(SourceFile(repeated).line_hash(6), "a7f2ff13bc495cf2:6");
  EXPECT_EQ(as_utf16("\u00e4\U0001f600\xff"), u"\u00e4\U0001f600\ufffd");
}

TEST(Markup, HoldsOnlyWhatXmlAllows) {
  EXPECT_EQ(as_markup("<a b=\"'\">&\n\x01\xff\xef\xbf\xbf"),
            "&lt;a b=&quot;&#39;&quot;&gt;&amp;\n\\x01\\xff\xef\xbf\xbd");
}

} // namespace
} // namespace reqsan::merge
