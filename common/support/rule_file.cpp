#include "common/support/rule_file.h"

#include "common/support/spelling.h"

#include <algorithm>

namespace reqsan {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// A lone CR ends a line too, or one comment would swallow the whole file.
std::string_view take_line(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

bool is_wide_or_binary(std::string_view line) {
  return line.find('\0') != std::string_view::npos || line.starts_with("\xff\xfe") ||
         line.starts_with("\xfe\xff");
}

std::string limit_of(const std::string &noun, std::size_t bytes) {
  return noun + " may have at most " + std::to_string(bytes) + " bytes";
}

} // namespace

std::vector<RuleMistake> read_rules(std::string_view text, const RuleFileForm &form,
                                    FunctionRef<std::string(std::string_view, unsigned)> take) {
  if (text.size() > form.most_bytes) return {{0, limit_of(form.noun, form.most_bytes)}};
  std::vector<RuleMistake> mistakes;
  for (unsigned number = 1; !text.empty() && mistakes.size() < kMostRuleMistakes; ++number) {
    std::string_view line = take_line(text);
    if (is_wide_or_binary(line)) {
      mistakes.push_back({number, "this is UTF-16 or binary data; save the file as UTF-8"});
      break;
    }
    if (line.size() > form.longest_line) {
      mistakes.push_back({number, limit_of("a line", form.longest_line)});
      continue;
    }
    // A byte order mark may start any line, since files get concatenated.
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = trimmed(line);
    if (line.empty()) continue;
    if (std::string cause = take(line, number); !cause.empty())
      mistakes.push_back({number, std::move(cause)});
  }
  return mistakes;
}

} // namespace reqsan
