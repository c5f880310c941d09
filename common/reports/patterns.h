// The patterns of a suppressions file: what one matches, and the one that matches a name alone.
#pragma once

#include "common/support/output.h"
#include "common/support/spelling.h"
#include "common/support/utf8.h"

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace reqsan::report {

namespace pattern_syntax {

inline constexpr std::string_view kDigestStart = "...[";
inline constexpr std::size_t kDigestSize = kDigestStart.size() + 16 + 1;

/// Takes "\*" or "\xNN" off the pattern. Any other backslash stands for itself.
inline char take_escape(std::string_view &pattern) {
  unsigned char byte = 0;
  if (pattern.starts_with("\\x") && pattern.size() >= 4 &&
      std::from_chars(&pattern[2], &pattern[3] + 1, byte, 16).ptr == &pattern[3] + 1) {
    pattern.remove_prefix(4);
    return static_cast<char>(byte);
  }
  const bool is_star = pattern.starts_with("\\*");
  pattern.remove_prefix(is_star ? 2 : 1);
  return is_star ? '*' : '\\';
}

/// Takes what comes before the first wildcard off the pattern.
inline std::string take_literal(std::string_view &pattern) {
  std::string literal;
  for (;;) {
    const std::string_view plain = pattern.substr(0, pattern.find_first_of("*\\"));
    literal += plain;
    pattern.remove_prefix(plain.size());
    if (!pattern.starts_with('\\')) return literal;
    literal += take_escape(pattern);
  }
}

inline bool matches(std::string_view pattern, std::string_view text, bool from_start, bool to_end) {
  for (;; from_start = false) {
    const std::string literal = take_literal(pattern);
    if (pattern.empty() && to_end) return from_start ? text == literal : text.ends_with(literal);
    const std::size_t place = (from_start ? text.substr(0, literal.size()) : text).find(literal);
    if (place == std::string_view::npos) return false;
    if (pattern.empty()) return true;
    text.remove_prefix(place + literal.size());
    pattern.remove_prefix(1);
  }
}

inline std::string as_utf8(std::string_view text) {
  std::string utf8;
  while (!text.empty()) {
    const auto [bytes, code] = first_character(text);
    utf8 += code ? bytes : "\xef\xbf\xbd";
    text.remove_prefix(bytes.size());
  }
  return utf8;
}

/// Stored rules hold this hash (FNV-1a), so it must never change.
inline std::string digest_of(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 0x100000001b3;
  return std::string(kDigestStart) + format("%016lx]", hash);
}

/// Returns whether the first character of `rest` would be taken for syntax, or trimmed away.
inline bool needs_escape(std::string_view rest, bool is_first) {
  const auto is_separator = [](char sign) { return sign == '<' || sign == '@' || sign == '#'; };
  if (const std::size_t blank = leading_blank(rest); blank != 0)
    return is_first || blank == rest.size() || is_separator(rest[blank]);
  return rest[0] == '\\' || rest == "$" || (is_first && (is_separator(rest[0]) || rest[0] == '^'));
}

} // namespace pattern_syntax

/// As in the other sanitizers, a pattern matches any part of the text, unless '^' or '$' anchor it.
inline bool matches_part(std::string_view pattern, std::string_view text) {
  const bool from_start = pattern.starts_with('^');
  if (from_start) pattern.remove_prefix(1);
  const bool to_end = pattern.ends_with('$');
  if (to_end) pattern.remove_suffix(1);
  return pattern_syntax::matches(pattern, text, from_start, to_end);
}

/// Returns whether the pattern ends with a digest, and so may stand for a name of any form.
inline bool is_abridged(std::string_view pattern) {
  return pattern.size() >= pattern_syntax::kDigestSize && pattern.ends_with(']') &&
         pattern.substr(pattern.size() - pattern_syntax::kDigestSize)
             .starts_with(pattern_syntax::kDigestStart);
}

/// A step of a path, which a pattern must match whole.
class PathName {
public:
  explicit PathName(std::string name)
      : bytes_(std::move(name)), utf8_(pattern_syntax::as_utf8(bytes_)),
        digest_(pattern_syntax::digest_of(utf8_)) {}

  [[nodiscard]] bool fits(std::string_view pattern) const {
    return pattern.ends_with(digest_) || pattern_syntax::matches(pattern, bytes_, true, true) ||
           (utf8_.size() != bytes_.size() && pattern_syntax::matches(pattern, utf8_, true, true));
  }

  /// Returns a path pattern that matches only this name, and shows at most `most_bytes` of it.
  [[nodiscard]] std::string pattern(std::size_t most_bytes) const {
    std::string pattern;
    std::string_view rest = utf8_;
    while (!rest.empty() && utf8_.size() - rest.size() < most_bytes) {
      const std::string_view bytes = first_character(rest).bytes;
      if (pattern_syntax::needs_escape(rest, pattern.empty()))
        for (const unsigned char byte : bytes) pattern += format("\\x%02x", byte);
      else
        pattern += bytes == "*" ? "\\*" : bytes;
      rest.remove_prefix(bytes.size());
    }
    return rest.empty() ? pattern : pattern + digest_;
  }

private:
  std::string bytes_;
  std::string utf8_;   // as a report file has it, from which rules are written
  std::string digest_; // it ends the pattern of a name that is too long to be spelt out
};

} // namespace reqsan::report
