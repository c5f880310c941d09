// What contracts, suppressions and ignore lists have in common: files of one rule a line, as users
// really type them.
#pragma once

#include "common/support/function_ref.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace reqsan {

struct RuleFileForm {
  const char *noun; // such as "a contracts file"
  std::size_t most_bytes;
  std::size_t longest_line;
};

struct RuleMistake {
  unsigned line = 0; // 0 for the whole file
  std::string cause;

  [[nodiscard]] std::string in(const std::string &file) const {
    return file + (line != 0 ? ':' + std::to_string(line) : "") + ": " + cause;
  }
};

/// Reading stops at this many mistakes, since the file is then most likely of another kind.
inline constexpr std::size_t kMostRuleMistakes = 10;

/// Calls `take` with each line that is not blank, trimmed, and with its number. `take` returns what
/// is wrong with the line, or an empty text.
std::vector<RuleMistake> read_rules(std::string_view text, const RuleFileForm &form,
                                    FunctionRef<std::string(std::string_view, unsigned)> take);

} // namespace reqsan
