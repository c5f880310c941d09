#include "common/support/text.h"
#include "merge/writers.h"

namespace reqsan::merge {

void write_suppressions(const Merged &merged, std::ostream &out) {
  std::set<std::string> rules;
  for (const auto &[rule, count] : merged.suppressions)
    if (count != 0) rules.insert(printable(rule));
  for (const Entry &entry : merged.entries) rules.insert(entry.rules.begin(), entry.rules.end());
  out << "# Known defects, for REQSAN_OPTIONS=suppressions=FILE. Take each out once it is "
         "mended.\n";
  for (const std::string &rule : rules) out << rule << '\n';
}

} // namespace reqsan::merge
