#include "common/contracts/rules.h"

#include "common/contracts/syntax.h"
#include "common/support/input.h"
#include "common/support/rule_file.h"
#include "common/support/text.h"

#include <cerrno>
#include <cstring>

namespace reqsan::contracts {

void RuleBook::read_file(const std::string &path) {
  if (const std::optional<std::string> text = reqsan::read_file(path, kMaxFileSize))
    read_text(*text, path);
  else
    errors_.push_back(printable(path) +
                      ": cannot read this contracts file: " + std::strerror(errno));
}

void RuleBook::read_text(std::string_view text, std::string_view file) {
  const std::string name = printable(file);
  const auto take = [&](std::string_view line, unsigned number) -> std::string {
    if (line.starts_with('#')) return {};
    Terms terms;
    std::string mistake = parse_rule(line.substr(0, line.find('#')), terms);
    if (mistake.empty() && known_.insert(terms).second)
      rules_.push_back({terms, name + ':' + std::to_string(number)});
    return mistake;
  };
  for (const RuleMistake &mistake :
       read_rules(text, {"a contracts file", kMaxFileSize, kMaxLineLength}, take))
    errors_.push_back(mistake.in(name));
}

} // namespace reqsan::contracts
