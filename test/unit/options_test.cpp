#include "common/job/options.h"

#include <gtest/gtest.h>

namespace reqsan::test {
namespace {

Options parsed(std::string_view text) {
  Options result;
  EXPECT_EQ(parse_options(text, result), std::nullopt) << text;
  return result;
}

std::string mistake_in(std::string_view text) {
  Options ignored;
  return parse_options(text, ignored).value_or("none");
}

TEST(Options, HaveDefaults) {
  const Options defaults = parsed("");
  EXPECT_TRUE(defaults.halt_on_error);
  EXPECT_FALSE(defaults.help);
  EXPECT_STREQ(defaults.report_dir.data(), "");
  EXPECT_EQ(defaults.color, Colour::Auto);
}

TEST(Options, MeanTheSameHoweverTheyAreTyped) {
  for (const char *text :
       {"halt_on_error=0:report_dir=/a/B c",
        "report_dir=/a/B c:halt_on_error=0:", " HALT_ON_ERROR = False : Report_Dir = /a/B c ",
        "halt-on-error=no report_dir=/a/B c", "report_dir=/a/B c halt_on_error=off",
        "report_dir=/a/B c, halt_on_error=0", "\r\nhalt_on_error=0\r\n\r\nreport_dir=/a/B c\r\n",
        "::report_dir='/a/B c'::halt_on_error=\"0\"",
        "halt_on_error=1:report_dir=x:halt_on_error=0:report_dir=/a/B c"}) {
    const Options result = parsed(text);
    EXPECT_FALSE(result.halt_on_error) << text;
    EXPECT_STREQ(result.report_dir.data(), "/a/B c") << text;
  }
}

TEST(Options, SecondsAreTakenAsPeopleWriteThem) {
  for (const char *text : {"hang_timeout=2", "hang_timeout=2s", "Hang_Timeout = 2.0 S\r\n"})
    EXPECT_EQ(parsed(text).hang_timeout, 2) << text;
  EXPECT_EQ(parsed("hang_timeout=.25").hang_timeout, 0.25);
  EXPECT_EQ(parsed("hang_timeout=5:hang_timeout=OFF").hang_timeout, 0);
  for (const std::string value : {"", "-1", "5m", "1,5", "1.2.3", "nan", "1000001"})
    EXPECT_NE(mistake_in("hang_timeout=" + value), "none") << value;
}

TEST(Options, PathsKeepTheirOddCharacters) {
  EXPECT_STREQ(parsed("report_dir='/runs/12:30':help=1").report_dir.data(), "/runs/12:30");
  EXPECT_STREQ(parsed("report_dir=/runs/n=4,fast").report_dir.data(), "/runs/n=4,fast");
  EXPECT_STREQ(parsed("report_dir=n=4").report_dir.data(), "n=4");
  EXPECT_STREQ(parsed("report_dir= help=1").report_dir.data(), "");
}

TEST(Options, MistakesAreNamed) {
  EXPECT_EQ(mistake_in("halt_on_eror=0"),
            "there is no option 'halt_on_eror'. Did you mean 'halt_on_error'? "
            "REQSAN_OPTIONS=help=1 lists them all.");
  EXPECT_EQ(mistake_in("detect_leaks=0"),
            "there is no option 'detect_leaks'. REQSAN_OPTIONS=help=1 lists them all.");
  EXPECT_EQ(mistake_in("halt_on_error=2"), "halt_on_error must be 0 or 1, not '2'.");
  EXPECT_EQ(mistake_in("halt_on_error="), "halt_on_error must be 0 or 1, not ''.");
  EXPECT_EQ(mistake_in("color=\033[1m"), "color must be auto, always or never, not '\\x1b[1m'.");
  EXPECT_EQ(mistake_in("help"), "'help' has no value. Write name=value.");
  EXPECT_EQ(mistake_in("report_dir=/runs/12:30"),
            "'30' has no value. Write name=value, and put a value that holds ':' in quotes.");
  EXPECT_EQ(mistake_in("report_dir='/a"), "the value of report_dir has no closing quote.");
  EXPECT_TRUE(mistake_in("report_dir=" + std::string(5000, 'x'))
                  .starts_with("report_dir must be a path of less than 4096"));
}

} // namespace
} // namespace reqsan::test
