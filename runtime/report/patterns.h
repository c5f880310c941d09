// The patterns of a suppressions file: what one matches, and the one that matches a name alone.
#pragma once

#include <string>
#include <string_view>

namespace reqsan::report {

/// As in the other sanitizers, it may match any part of the text, unless '^' or '$' ties it down.
bool matches_part(std::string_view pattern, std::string_view text);

/// A step of a path, which a pattern must match whole.
class PathName {
public:
  explicit PathName(std::string name);

  [[nodiscard]] bool fits(std::string_view pattern) const;

  /// Matches no other name, and can stand in a path. It shows at most `most_bytes` of the name.
  [[nodiscard]] std::string pattern(std::size_t most_bytes) const;

private:
  std::string bytes_;
  std::string utf8_;   // as a report file has it, from which rules are written
  std::string digest_; // it ends the pattern of a name that is too long to be spelt out
};

/// Whether the pattern ends with a digest, and so may stand for a name of any form.
bool is_abridged(std::string_view pattern);

} // namespace reqsan::report
