// Which sets of report files pass, read from the text that the runtime writes.
#include "merge/reading.h"
#include "merge/writers.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace reqsan::merge {
namespace {

using Files = std::vector<std::string>;

constexpr Policy kAllowing{.allows_missing = true};

/// Writes the records of one process.
struct Rank {
  int rank;
  int ranks;
  std::string job = "j";
  std::string started_by = R"(,"command":"./app")";

  [[nodiscard]] std::string record(const std::string &kind, const std::string &severity,
                                   const std::string &fields = "") const {
    return R"({"schema":1,"kind":")" + kind + R"(","severity":")" + severity + R"(","rank":)" +
           std::to_string(rank) + R"(,"ranks":)" + std::to_string(ranks) +
           R"(,"pid":7,"host":"h")" + (job.empty() ? "" : R"(,"job":")" + job + '"') + fields +
           "}\n";
  }
  [[nodiscard]] std::string killed() const { return record("start", "note", started_by); }
  [[nodiscard]] std::string summary(const std::string &end) const {
    return record("summary", "note", R"(,"end":")" + end + '"');
  }
  [[nodiscard]] std::string ended(const std::string &end = "finalize") const {
    return killed() + summary(end);
  }
  [[nodiscard]] std::string leaked() const { return killed() + record("request-leak", "error"); }
};

Merged judge(const Files &files, const Policy &policy = {}) {
  std::string folder = testing::TempDir() + "reqsan-verdict-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  for (std::size_t index = 0; index < files.size(); ++index)
    std::ofstream(folder + '/' + std::to_string(1000 + index) + ".jsonl") << files[index];
  Merged merged = read_reports({folder}, policy);
  std::filesystem::remove_all(folder);
  return merged;
}

std::string verdict(const Files &files, const Policy &policy = {}) {
  return judge(files, policy).verdict();
}

bool has(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

std::string only_gap_of(const Merged &merged) {
  return merged.gaps.size() == 1 ? merged.gaps[0] : std::to_string(merged.gaps.size()) + " gaps";
}

std::string written(Writer *writer, const Merged &merged) {
  SourceTree sources(".");
  std::ostringstream out;
  writer(merged, sources, out);
  return out.str();
}

TEST(Verdict, EveryRankMustHaveFinalised) {
  const Rank zero{0, 2};
  const Rank one{1, 2};
  for (const char *end : {"finalize", "suppressed-exit"})
    EXPECT_EQ(verdict({zero.ended(), one.ended(end)}), "passed") << end;
  for (const std::string &file :
       {one.ended("unfinalized"), one.ended("of-a-later-release"), one.killed(), std::string()})
    EXPECT_EQ(verdict({zero.ended(), file}, kAllowing), "incomplete") << file;
  EXPECT_PRED2(has, only_gap_of(judge({zero.ended()}, kAllowing)),
               "rank 1 of 2 is missing in job ./app");
}

TEST(Verdict, ASummaryAloneIsAFinishedRank) {
  const std::string zero = Rank{0, 2}.record("summary", "note");
  const std::string one = Rank{1, 2}.record("summary", "note");
  EXPECT_EQ(verdict({zero, one}), "passed");
  EXPECT_EQ(verdict({zero + one}), "passed");
  EXPECT_EQ(verdict({zero, one, zero}), "incomplete");
}

TEST(Verdict, MpiKnowsTheRankBetterThanTheLauncher) {
  EXPECT_EQ(verdict({Rank{3, 8}.killed() + Rank{0, 1}.summary("finalize")}), "passed");
  EXPECT_EQ(verdict({Rank{-1, -1}.killed() + Rank{0, 1}.summary("finalize")}), "passed");
}

TEST(Verdict, AnAbortIsExcusedOnRequest) {
  const Files job = {Rank{0, 3}.killed(), Rank{1, 3}.ended("abort"),
                     Rank{2, 3}.ended("unfinalized")};
  EXPECT_PRED2(has, only_gap_of(judge(job)), "Rank 1 of 3 called MPI_Abort in job ./app");
  EXPECT_EQ(verdict(job, kAllowing), "passed");
  EXPECT_EQ(judge(job, kAllowing).totals.excused, 3);
  EXPECT_EQ(verdict({Rank{0, 1, ""}.ended("abort")}, kAllowing), "passed");
}

TEST(Verdict, AnAbortExcusesNothingElse) {
  const std::string abort = Rank{0, 2}.ended("abort");
  const std::string killed = Rank{1, 2}.killed();
  const Files runs[] = {
      {abort},
      {abort, killed, ""},
      {abort, killed + R"({"schema":1,"kind":"requ)"},
      {abort, killed, Rank{0, 2, "other"}.killed(), Rank{1, 2, "other"}.killed()},
      {abort, killed, Rank{0, 2}.killed(), killed},
      {abort, killed, Rank{0, 2}.ended(), killed},
      {Rank{0, 2, ""}.ended("abort"), Rank{1, 2, ""}.killed()},
      {Rank{0, 1, ""}.ended("abort"), Rank{0, 1, ""}.killed()},
      {Rank{0, 2, "j", R"(,"launch":"mpiexec a")"}.ended("abort"), Rank{1, 2}.ended(),
       Rank{0, 2}.ended(), Rank{1, 2, "j", R"(,"launch":"mpiexec b")"}.killed()},
  };
  for (const Files &files : runs)
    EXPECT_EQ(verdict(files, kAllowing), "incomplete") << &files - runs;
  EXPECT_EQ(verdict({abort, killed, abort, killed}, kAllowing), "passed");
}

TEST(Verdict, JoinedFilesAreJudgedAsApart) {
  const Rank only{0, 1, ""};
  EXPECT_EQ(verdict({only.ended() + only.ended()}), "passed");
  EXPECT_EQ(verdict({only.killed() + only.ended()}), "incomplete");
}

TEST(Verdict, ACutRecordIsAGapAndLosesNoOther) {
  const Rank only{0, 1};
  const std::string lost = only.record("request-leak", "error", R"(,"stack":[{"file":"a.c"}])");
  for (std::size_t size = 1; size < lost.size() - 1; ++size)
    for (const char *between : {"", "\n"}) {
      const Merged merged = judge(
          {only.killed() + lost.substr(0, size) + between + only.summary("finalize")}, kAllowing);
      ASSERT_PRED2(has, only_gap_of(merged), "cut short") << size;
      ASSERT_EQ(merged.totals.finished, 1) << size;
    }
  EXPECT_EQ(verdict({only.ended() + std::string(99, '\0')}), "incomplete");
}

TEST(Verdict, AnErrorThatOnlyTheSummaryCountsIsNoPass) {
  EXPECT_EQ(verdict({Rank{0, 1}.record("summary", "note", R"(,"errors":5000000000)")}),
            "incomplete");
}

TEST(Verdict, AProcessMayGiveTheCause) {
  const Rank only{0, 1};
  const std::string file =
      only.ended() + only.record("limitation", "note", R"(,"incomplete":1,"message":"it is odd.")");
  EXPECT_EQ(only_gap_of(judge({file, file}, kAllowing)),
            "The run was not checked in full: it is odd. This concerns job ./app.");
}

TEST(Verdict, AnErrorHidesNoGapOfAnotherJob) {
  const Merged merged = judge({Rank{0, 2}.leaked(), Rank{1, 2}.killed(),
                               Rank{0, 1, "other", R"(,"command":"./slow")"}.killed()});
  EXPECT_PRED2(has, only_gap_of(merged), "rank 0 of 1 in job ./slow");
}

TEST(Verdict, LikeGapsAreFolded) {
  Files files;
  for (int job = 0; job < 50; ++job) {
    const std::string name = std::to_string(job);
    files.push_back(Rank{0, 1, name, R"(,"command":"./t)" + name + '"'}.killed());
  }
  EXPECT_PRED2(has, only_gap_of(judge(files)), "; and 30 more");
}

TEST(Verdict, AWarningFailsOnlyIfStrict) {
  const Rank only{0, 1};
  const Files files = {only.record("buffer-overlap", "warning") + only.summary("finalize")};
  EXPECT_EQ(outcome_of(judge(files)), "passed with 0 errors and 1 warning");
  const Merged merged = judge(files, {.is_strict = true});
  EXPECT_EQ(merged.exit_code(), 66);
  EXPECT_PRED2(has, written(write_text, merged), "ReqSan: failed");
  EXPECT_PRED2(has, written(write_html, merged), "ReqSan: failed");
  EXPECT_PRED2(has, written(write_json, merged), R"("verdict": "failed")");
  EXPECT_PRED2(has, written(write_sarif, merged), R"("exitCode": 66)");
  EXPECT_PRED2(has, written(write_junit, merged), "<failure");
}

TEST(Verdict, AnEntryNamesItsJobsInEveryFormat) {
  const Merged merged = judge({
      Rank{1, 2, "j", R"(,"command":"./app 7","folder":"/far")"}.leaked(),
      Rank{0, 2, "j", R"(,"launch":"mpiexec -n 2 run.sh","test":"test_halo")"}.killed(),
      Rank{0, 1, "", R"(,"command":"./single")"}.leaked(),
  });
  EXPECT_EQ(lines_on(merged.entries.at(0).jobs),
            (std::vector<std::string>{
                "Job: mpiexec -n 2 run.sh (rank's command ./app 7, in /far, test test_halo)",
                "Job: ./single"}));
  for (Writer *writer : {write_text, write_json, write_sarif, write_junit, write_html})
    for (const char *part : {"mpiexec -n 2 run.sh", "./app 7", "/far", "test_halo", "./single"})
      EXPECT_PRED2(has, written(writer, merged), part);
}

} // namespace
} // namespace reqsan::merge
