// Gives each input to every parser of text that users type.
#include "common/contracts/rules.h"
#include "common/job/options.h"
#include "common/reports/suppressions.h"
#include "common/support/text.h"

#include <cstdlib>

namespace {

using namespace reqsan;

void expect(bool holds) {
  if (!holds) std::abort();
}

void expect_harmless(const std::string &message) { expect(printable(message) == message); }

void try_options(std::string_view text) {
  Options parsed;
  expect_harmless(parse_options(text, parsed).value_or(""));
}

void try_contracts(std::string_view text) {
  contracts::RuleBook book;
  book.read_text(text, "file");
  for (const std::string &error : book.errors()) expect_harmless(error);
}

std::vector<report::Suppression> rules_in(std::string_view text) {
  std::vector<report::Suppression> rules;
  for (const RuleMistake &mistake : parse_suppressions(text, rules)) expect_harmless(mistake.cause);
  return rules;
}

void try_suppressions(std::string_view text) {
  const std::string name(text);
  report::Report report;
  report.kind = "request-leak";
  report.operations.push_back({"", name, "", "", {{name, name, 1, name}}, {}});
  for (const report::Suppression &rule : rules_in(text)) {
    // 'reqsan suppress' writes the rules in use out again.
    const std::vector again = rules_in(rule.text());
    expect(again.size() == 1 && again[0].text() == rule.text());
    expect(rules_covering(report, again) == rules_covering(report, {&rule, 1}));
  }
  const auto written =
      report::narrowest_suppression("request-leak", "", {name, report.operations[0].origin});
  const std::vector read = rules_in(written ? written->text() : "");
  expect(read.size() == 1 && !rules_covering(report, read).empty());
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, std::size_t size) {
  for (const auto parser : {try_options, try_contracts, try_suppressions}) parser({bytes, size});
  return 0;
}
