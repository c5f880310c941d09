#include "common/reports/report.h"
#include "common/support/text.h"

#include <gtest/gtest.h>

namespace reqsan::test {
namespace {

report::Report sample() {
  report::Report report;
  report.kind = "request-outlives-stack";
  report.process = {1, 4, 4711, "node7"};
  report.message = "It happened.";
  report.object = {"token", 4, "start", "/s/a.c", 8};
  report.traces.push_back({"stack", "It died here:", {{"start", "/s/a.c", 12, "/s/a", 16}}});
  report.operations.push_back(
      {"Pending", "MPI_Ibcast", "buffer", "count=1", {{"", "", 0, "/s/lib.so", 32}}, {}});
  report.hint = "mend it.";
  return report;
}

TEST(Writers, Text) {
  EXPECT_EQ(as_text(sample(), false),
            "==4711==ERROR: ReqSan: request-outlives-stack on rank 1 of 4 (host node7)\n"
            "It happened.\n\n"
            "It died here:\n    #0 start /s/a.c:12\n\n"
            "Pending: MPI_Ibcast(count=1), posted here:\n    #0 ?? (/s/lib.so+0x20)\n\n"
            "Compile with -g to see file names and line numbers.\n"
            "Hint: mend it.\n"
            "SUMMARY: ReqSan: request-outlives-stack (/s/lib.so+0x20) in ??\n");
}

TEST(Writers, Json) {
  EXPECT_EQ(
      as_json(sample()),
      R"({"schema":1,"kind":"request-outlives-stack","severity":"error","rank":1,"ranks":4,)"
      R"("pid":4711,"host":"node7","message":"It happened.",)"
      R"("object":{"name":"token","size":4,"function":"start","file":"/s/a.c","line":8},)"
      R"("stack":[{"function":"start","file":"/s/a.c","line":12,"module":"/s/a","offset":16}],)"
      R"("operations":[{"call":"MPI_Ibcast","argument":"buffer","arguments":"count=1","origin":)"
      R"([{"function":null,"file":null,"line":null,"module":"/s/lib.so","offset":32}]}],)"
      R"("more_operations":0,"hint":"mend it."})"
      "\n");
}

TEST(Writers, UsersTextCannotSteerATerminal) {
  report::Report report = sample();
  report.process.host = "a\033]0;b\n";
  EXPECT_TRUE(as_text(report, false)
                  .starts_with("==4711==ERROR: ReqSan: request-outlives-stack on rank 1 of 4 (host "
                               "a\\x1b]0;b\\x0a)\n"));
  EXPECT_EQ(printable("größe \xc2\x9b \xff"), "größe \\xc2\\x9b \\xff");
}

TEST(Writers, JsonStringsAreValidWhateverTheBytes) {
  EXPECT_EQ(json_string("a\"b\\c\n\t"), R"("a\"b\\c\u000a\u0009")");
  EXPECT_EQ(json_string("größe € 😀"), "\"größe € 😀\"");
  EXPECT_EQ(json_string("\xff"), R"("\ufffd")");
  EXPECT_EQ(json_string("\xe2\x82"), R"("\ufffd\ufffd")");           // cut short
  EXPECT_EQ(json_string("\xc0\xaf"), R"("\ufffd\ufffd")");           // overlong
  EXPECT_EQ(json_string("\xed\xa0\x80"), R"("\ufffd\ufffd\ufffd")"); // a surrogate
  EXPECT_EQ(json_string("\xe2\x80\xa8"), R"("\u2028")");
}

} // namespace
} // namespace reqsan::test
