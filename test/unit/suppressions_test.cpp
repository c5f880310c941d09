#include "report/suppressions.h"

#include <gtest/gtest.h>

#include <random>

namespace reqsan::report {
namespace {

Report sample() {
  Report report;
  report.kind = "request-leak";
  report.object = {"inbox", 4, "", "", 0};
  report.traces.push_back({"stack", "", {{"finish", "/s/end.c", 1, "/s/app"}}});
  report.operations.push_back(
      {"",
       "MPI_Irecv",
       "",
       "",
       {{"post", "/s/comm.c", 3, "/l/libcomm.so.2"}, {"ns::swap(int)", "/s/halo.cpp", 9, "/s/app"}},
       {}});
  return report;
}

bool covers(const std::string &text, const Report &report = sample()) {
  std::vector<Suppression> rules;
  EXPECT_TRUE(parse_suppressions(text, rules).empty()) << text;
  return !rules_covering(report, rules).empty();
}

std::string mistake_in(const std::string &text) {
  std::vector<Suppression> rules;
  const std::vector<RuleMistake> mistakes = parse_suppressions(text, rules);
  return mistakes.empty() ? "" : mistakes[0].in("f");
}

TEST(Suppressions, MatchAnyPartOfAnyOriginFrame) {
  for (const char *pattern :
       {"post", "os", "ns::swap", "halo.cpp", "libcomm.so", "/s/*.cpp", "^post$", "*"})
    EXPECT_TRUE(covers(std::string("request-leak:") + pattern)) << pattern;
  for (const char *pattern : {"finish", "Post", "^ost", "pos$", "halo*comm", "^$", "^po*ost$"})
    EXPECT_FALSE(covers(std::string("request-leak:") + pattern)) << pattern;
  EXPECT_FALSE(covers("buffer-overlap:post"));
  EXPECT_TRUE(covers("*:post"));
}

TEST(Suppressions, APathMatchesWholeNamesFromTheInnermostFrame) {
  for (const char *path : {"MPI_Irecv(inbox) < post", "* < post < ns::*", "MPI_I*(*) \t<  *"})
    EXPECT_TRUE(covers(std::string("*:") + path)) << path;
  for (const char *path : {"MPI_Irecv(other) < post", "MPI_Isend(inbox) < post", "* < pos",
                           "* < ns::swap(int)", "* < post < * < *"})
    EXPECT_FALSE(covers(std::string("*:") + path)) << path;
}

TEST(Suppressions, AnOverlapTakesAPathForEachOperation) {
  Report report = sample();
  report.kind = "buffer-overlap";
  report.operations.push_back({"", "MPI_Isend", "", "", {{"reply", "", 0, ""}}, {}});
  EXPECT_FALSE(covers("*:* < post", report));
  EXPECT_FALSE(covers("*:* < reply", report));
  EXPECT_TRUE(covers("*:* < post\n*:* < reply", report));
  EXPECT_TRUE(covers("*:reply", report));
}

TEST(Suppressions, StrippedCodeIsNamedByItsAddress) {
  Report report = sample();
  Trace &origin = report.operations[0].origin;
  origin = {{"", "", 0, "/s/app", 16}, {"", "", 0, "/l/libother.so", 32}};
  const std::string rule = narrowest_suppression("request-leak", "MPI_Irecv", "inbox", origin)
                               .value_or(Suppression{})
                               .text();
  EXPECT_EQ(rule, "request-leak:MPI_Irecv(inbox) < app+0x10 < *");
  EXPECT_TRUE(covers(rule, report));
  ++origin[0].offset;
  EXPECT_FALSE(covers(rule, report));
}

TEST(Suppressions, IncidentsAreKnownByTheirStack) {
  Report report = sample();
  report.kind = "exit-without-finalize";
  EXPECT_TRUE(covers("*:finish", report));
  EXPECT_FALSE(covers("*:post", report));
  report.kind = "crash";
  EXPECT_FALSE(covers("*:*", report));
}

TEST(Suppressions, AreReadAsUsersTypeThem) {
  EXPECT_TRUE(covers("\xef\xbb\xbf# old\r\n\r\n  REQUEST_LEAK\t: post\xc2\xa0 # why\r"));
}

TEST(Suppressions, MistakesAreNamed) {
  EXPECT_EQ(mistake_in("\npost"), "f:2: a rule is kind:pattern, not 'post'");
  EXPECT_EQ(mistake_in("hang: # what"), "f:1: a pattern is missing. For any code, write *");
  EXPECT_EQ(mistake_in("hang:* < "), "f:1: a pattern is missing. For any code, write *");
  EXPECT_TRUE(mistake_in("hang:post < main").starts_with("f:1: a path starts with the call"));
  EXPECT_TRUE(mistake_in("Crash:main").starts_with("f:1: a crash cannot be suppressed"));
  EXPECT_TRUE(mistake_in("ns::swap").starts_with("f:1: there is no kind 'ns'"));
  EXPECT_EQ(mistake_in("hang:" + std::string(70'000, 'x')),
            "f:1: a line may have at most 65536 bytes");
}

TEST(Suppressions, AWrittenRuleCoversItsReportWhateverTheNames) {
  std::mt19937 random(1);
  const auto name = [&] {
    constexpr std::string_view kSigns = "ab <#*^$:()\t\n\xc2\xa0";
    std::string text(random() % 6, ' ');
    for (char &sign : text) sign = kSigns[random() % kSigns.size()];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    Report report = sample();
    const std::string variable = name();
    report.object = {variable, 4, "", "", 0};
    OperationReport &operation = report.operations[0];
    operation.call = name();
    for (SourceFrame &frame : operation.origin) frame.function = name();
    const std::string rule =
        narrowest_suppression("request-leak", operation.call, variable, operation.origin)
            .value_or(Suppression{})
            .text();
    ASSERT_TRUE(covers(rule, report)) << rule;
  }
}

} // namespace
} // namespace reqsan::report
