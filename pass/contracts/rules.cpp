#include "rules.h"

#include "syntax.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace reqsan::contracts {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// Stops soon after the limit, since the file may be endless. Returns an errno, or 0.
int read_start(const std::string &path, std::string &text) {
  std::FILE *file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return errno;
  std::array<char, BUFSIZ> chunk{};
  while (text.size() <= kMaxFileSize && std::feof(file) == 0 && std::ferror(file) == 0)
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  const int error = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  return error;
}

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

} // namespace

void RuleBook::read_file(const std::string &path) {
  std::string text;
  if (const int error = read_start(path, text); error != 0)
    errors_.push_back(printable(path) +
                      ": cannot read this contracts file: " + std::strerror(error));
  else
    read_text(text, path);
}

void RuleBook::read_text(std::string_view text, std::string_view file) {
  const std::string name = printable(file);
  if (text.size() > kMaxFileSize) {
    errors_.push_back(name + ": a contracts file may have at most " + std::to_string(kMaxFileSize) +
                      " bytes");
    return;
  }
  const std::size_t error_limit = errors_.size() + kMaxErrors;
  for (unsigned number = 1; !text.empty() && errors_.size() < error_limit; ++number) {
    const std::string_view line = take_line(text);
    if (line.empty()) continue;
    const std::string place = name + ':' + std::to_string(number);
    if (is_wide_or_binary(line)) {
      errors_.push_back(place + ": this is UTF-16 or binary data; save the file as UTF-8");
      return;
    }
    read_line(line, place);
  }
}

void RuleBook::read_line(std::string_view line, const std::string &place) {
  if (line.size() > kMaxLineLength) {
    errors_.push_back(place + ": a line may have at most " + std::to_string(kMaxLineLength) +
                      " bytes");
    return;
  }
  // On any line, since files get concatenated.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  const Line parsed = parse_line(line);
  if (!parsed.mistake.empty())
    errors_.push_back(place + ": " + parsed.mistake);
  else if (parsed.terms && known_.insert(*parsed.terms).second)
    rules_.push_back({*parsed.terms, place});
}

} // namespace reqsan::contracts
