#include "common/contracts/rules.h"
#include "common/support/rule_file.h"

#include <gtest/gtest.h>

namespace reqsan::test {
namespace {

using namespace contracts;
using namespace std::string_view_literals;

std::vector<Terms> terms_in(std::string_view text) {
  RuleBook book;
  book.read_text(text, "file");
  EXPECT_EQ(book.errors(), std::vector<std::string>{}) << text;
  std::vector<Terms> terms;
  for (const Rule &rule : book.rules()) terms.push_back(rule.terms);
  return terms;
}

std::string first_error(const RuleBook &book) {
  return book.errors().empty() ? "none" : book.errors().front();
}

std::string error_in(std::string_view text) {
  RuleBook book;
  book.read_text(text, "file");
  return first_error(book);
}

std::string error_reading(const std::string &path) {
  RuleBook book;
  book.read_file(path);
  return first_error(book);
}

TEST(Contracts, GiveEachKeyItsOperand) {
  Terms post;
  post.function = "ns::Queue::operator=";
  post.writes = Operand{0, false};
  post.count = Operand{1, true};
  post.type = Operand{2, false};
  post.token = Operand{15, false};
  Terms release;
  release.verb = Verb::Release;
  release.function = "drop";
  release.pointer = Operand{2, false};
  EXPECT_EQ(terms_in("post ns::Queue::operator= token=15 writes=0 count=*1 type=2\n"
                     "release ::drop pointer=2\n"),
            (std::vector{post, release}));
}

TEST(Contracts, ReadTheSameHoweverTheyAreTyped) {
  const std::vector<Terms> clean =
      terms_in("post F reads=0 bytes=*1 token=2\ncomplete G token=0\n");
  ASSERT_EQ(clean.size(), 2U);
  for (const std::string_view text : {
           "# rules\r\npost F reads=0 bytes=*1 token=2\r\ncomplete G token=0\r\n",
           "# rules\rpost F reads=0 bytes=*1 token=2\rcomplete G token=0\r",
           "\xef\xbb\xbfpost F reads=0 bytes=*1 token=2\ncomplete G token=0",
           "POST F Reads=0 BYTES=*1 token=2#why\nComplete G token=0 # token=1\n",
           "\n \t\n\tpost\tF  reads = 0 bytes= * 1 token =2 \n\ncomplete G\xc2\xa0token=0\n\n",
       })
    EXPECT_EQ(terms_in(text), clean) << text;
}

TEST(Contracts, KeepTheFirstOfEqualRules) {
  RuleBook book;
  book.read_text("complete f token=0\r\n\r\ncomplete f token=1\r\n", "one");
  book.read_text("complete f token = 1\ncomplete f token=*1\n", "two");
  std::string places;
  for (const Rule &rule : book.rules()) places += rule.place + ' ';
  EXPECT_EQ(places, "one:1 one:3 two:2 ");
}

TEST(Contracts, NameTheLineAndCauseOfAMistake) {
  const std::pair<std::string_view, std::string_view> mistakes[] = {
      {"send f token=0", "unknown verb 'send'"},
      {"p\x1bst f", R"(unknown verb 'p\x1bst')"},
      {"complete", "the function's name must follow"},
      {"complete token=0", "the function's name must follow"},
      {"complete token = 0", "the function's name must follow"},
      {"complete f() token=0", "'f()' is not a function's name"},
      {"complete my_operator(x) token=0", "'my_operator(x)' is not a function's name"},
      {"complete operator_of<T> token=0", "'operator_of<T>' is not a function's name"},
      {"complete f pointer=0", "unknown key 'pointer'"},
      {"complete f token=0 TOKEN=0", "'token' is given twice"},
      {"complete f token 0", "'=' must follow 'token'"},
      {"complete f token=", "'token' needs an argument's position"},
      {"complete f token=-1", "'token' needs an argument's position"},
      {"complete f token=1x", "'token' needs an argument's position"},
      {"complete f token=**1", "'token' needs an argument's position"},
      {"complete f token=1024", "the position '1024' is above 1023"},
      {"complete f token=4294967296", "the position '4294967296' is above"},
      {"complete f", "'token' is missing"},
      {"release f", "'pointer' is missing"},
      {"post f bytes=1 token=2", "'reads' or 'writes' is missing"},
      {"post f reads=0 token=2", "'bytes', or 'count' and 'type', is missing"},
      {"post f reads=0 count=1 token=2", "'type' is missing"},
      {"post f reads=0 type=1 token=2", "'count' is missing"},
      {"post f reads=0 writes=0 bytes=1 token=2", "a rule has either 'reads' or 'writes'"},
      {"post f reads=0 bytes=1 type=1 token=2", "a rule has either 'bytes', or"},
      {"p\0o\0s\0t\0"sv, "this is UTF-16 or binary data"},
  };
  for (const auto &[line, cause] : mistakes) {
    const std::string error = error_in("# first\n" + std::string(line));
    EXPECT_TRUE(error.starts_with("file:2: " + std::string(cause))) << error;
  }
}

TEST(Contracts, RefuseWhatIsPastTheLimits) {
  EXPECT_EQ(error_in(std::string(kMaxLineLength, '#')), "none");
  EXPECT_EQ(error_in(std::string(kMaxLineLength + 1, '#')),
            "file:1: a line may have at most 65536 bytes");
  EXPECT_EQ(error_reading("/dev/zero"),
            "/dev/zero: a contracts file may have at most 4194304 bytes");

  RuleBook book;
  std::string prose;
  for (std::size_t line = 0; line < 2 * kMostRuleMistakes; ++line) prose += "no rule\n";
  book.read_text(prose, "file");
  EXPECT_EQ(book.errors().size(), kMostRuleMistakes);
}

TEST(Contracts, SayWhyAFileCannotBeRead) {
  EXPECT_EQ(error_reading("/"), "/: cannot read this contracts file: Is a directory");
  EXPECT_TRUE(error_reading("josé").starts_with("josé: "));
  EXPECT_EQ(error_reading("no\nfile"),
            R"(no\x0afile: cannot read this contracts file: No such file or directory)");
}

} // namespace
} // namespace reqsan::test
