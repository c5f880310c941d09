#include "common/reports/suppressions.h"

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

std::string rule_for(const Report &report, const DefectPlace &partner = {}) {
  const OperationReport &operation = report.operations[0];
  return narrowest_suppression(std::string(report.kind), report.object ? report.object->name : "",
                               {operation.call, operation.origin}, partner)
      .value_or(Suppression{})
      .text();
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
  EXPECT_TRUE(covers("*:* < reply\n*:reply", report));
}

TEST(Suppressions, ARuleForAPairCoversNoOtherPair) {
  const auto overlap = [](const char *newer, const char *older) {
    Report report = sample();
    report.kind = "buffer-overlap";
    report.operations = {{"", "MPI_Irecv", "", "", {{newer}}, {}},
                         {"", "MPI_Isend", "", "", {{older}}, {}}};
    return report;
  };
  std::string rules;
  for (const Report &report : {overlap("a", "b"), overlap("c", "d")})
    rules += rule_for(report, {"MPI_Isend", report.operations[1].origin}) + '\n';
  EXPECT_TRUE(rules.starts_with("buffer-overlap:MPI_Irecv(inbox) < a @ MPI_Isend(inbox) < b\n"));
  Report swapped = overlap("c", "d");
  EXPECT_TRUE(covers(rules, swapped));
  std::swap(swapped.operations[0], swapped.operations[1]);
  EXPECT_TRUE(covers(rules, swapped));
  EXPECT_FALSE(covers(rules, overlap("a", "d")));
}

TEST(Suppressions, ARuleForAReleaseCoversNoOtherRelease) {
  Report report = sample();
  report.kind = "request-outlives-heap";
  Trace &release = report.traces[0].trace;
  const std::string rule = rule_for(report, {"", release});
  EXPECT_TRUE(rule.ends_with("ns::swap(int) @ finish"));
  release.insert(release.begin(), {"~vector", "/usr/include/c++/12/bits/stl_vector.h", 7});
  EXPECT_TRUE(covers(rule, report));
  release.insert(release.begin(), {"tidy_up"});
  EXPECT_FALSE(covers(rule, report));
  EXPECT_TRUE(covers("*:* < post", report));
}

TEST(Suppressions, StrippedCodeIsNamedByItsAddress) {
  Report report = sample();
  Trace &origin = report.operations[0].origin;
  origin = {{"", "", 0, "/s/app", 16},
            {"", "", 0, "/usr/lib/libother.so", 32},
            {"", "", 0, "/s/libown.so", 48}};
  const std::string rule = rule_for(report);
  EXPECT_EQ(rule, "request-leak:MPI_Irecv(inbox) < app+0x10 < * < libown.so+0x30");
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

TEST(Suppressions, RulesThatCanMatchNothingAreNamed) {
  const auto idle_in = [](const std::string &text) {
    std::vector<Suppression> rules;
    EXPECT_TRUE(parse_suppressions(text, rules).empty()) << text;
    const std::vector<RuleMistake> idle = idle_among(rules);
    return idle.empty() ? "" : idle[0].in("f");
  };
  EXPECT_EQ(idle_in("\n*:comm.c:3"), "f:2: the rule '*:comm.c:3' does nothing: rules have no line "
                                     "numbers. Name the function or the file alone");
  for (const char *rule :
       {"*:^$", "*:MPI_Irecv", "*:MPI_Irecv(inbox)<post", "*:~/src/a.c", "*:_ZN2ns4swapEi",
        "*:\"post\"", "*:fun:post", "*:MPI_Irecv(inbox < post", "*:* < ^post$", "*:* < comm.c:3",
        "request-leak:* < post @ finish", "buffer-overlap:* < post @ reply"})
    EXPECT_NE(idle_in(rule), "") << rule;
  for (const char *rule : {"*:*", "*:MPI_Helper::post", "*:~Halo", "*:src::post", "*:halo2",
                           "*:a @ b", "*:() < main", "*:* < post @ finish", "*:app+0x10"})
    EXPECT_EQ(idle_in(rule), "") << rule;
}

TEST(Suppressions, EscapesStandForOneByte) {
  Report report = sample();
  report.operations[0].origin[0].function = "post(int*) a\\b\xe9";
  for (const char *pattern : {"int\\*)", "\\x70ost", "a\\b", "b\\xE9$", "b\xe9", "a\\"})
    EXPECT_TRUE(covers(std::string("*:") + pattern, report)) << pattern;
  EXPECT_FALSE(covers("*:po\\*", report));
}

TEST(Suppressions, AWrittenRuleCoversItsReportAndNoOtherWhateverTheNames) {
  std::mt19937 random(1);
  const auto name = [&] {
    constexpr const char *kSigns[] = {"a", "x41", " ",  "<",  "#",   "*",      "^",      "$",
                                      "@", "\\",  "\t", "\n", "##[", "\u00a0", "\u00e4", "\u00f6"};
    std::string text(random() % 20 == 0 ? 2000 : 0, 'a');
    for (auto count = 1 + random() % 3; count != 0; --count)
      text += kSigns[random() % std::size(kSigns)];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    Report report = sample();
    std::string &variable = report.object.emplace().name;
    OperationReport &operation = report.operations[0];
    std::string *const names[] = {&variable, &operation.call, &operation.origin[0].function,
                                  &operation.origin[1].function};
    for (std::string *each : names) *each = name();
    const std::string rule = rule_for(report);
    ASSERT_TRUE(covers(rule, report)) << rule;
    std::string &changed = *names[random() % std::size(names)];
    const std::string before = std::exchange(changed, name());
    ASSERT_EQ(covers(rule, report), changed == before) << rule << '\n' << changed;
  }
}

TEST(Suppressions, AWrittenRuleFitsOnALineHoweverDeepAndLong) {
  Report report = sample();
  Trace &origin = report.operations[0].origin;
  origin.assign(300, {std::string(3000, '*')});
  const std::string rule = rule_for(report);
  EXPECT_TRUE(covers(rule, report));
  origin.back().function += '2';
  EXPECT_FALSE(covers(rule, report));
}

TEST(Suppressions, ANameThatIsNotUtf8IsCoveredAsTheReportFileHasIt) {
  Report report = sample();
  report.operations[0].origin[0].function = "caf\xe9";
  EXPECT_TRUE(covers("*:* < caf\ufffd", report));
  EXPECT_FALSE(covers("*:* < caf\u00e9", report));
}

} // namespace
} // namespace reqsan::report
