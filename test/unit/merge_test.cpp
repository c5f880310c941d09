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

TEST(Markup, HoldsOnlyWhatXmlAllows) {
  EXPECT_EQ(as_markup("<a b=\"'\">&\n\x01\xff\xef\xbf\xbf"),
            "&lt;a b=&quot;&#39;&quot;&gt;&amp;\n\\x01\\xff\xef\xbf\xbd");
}

} // namespace
} // namespace reqsan::merge
