#include "merge/source_file.h"

#include "common/support/output.h"
#include "common/support/utf8.h"

#include <unordered_map>

namespace reqsan::merge {

std::u16string as_utf16(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const Character character = first_character(text);
    const unsigned code = character.code.value_or(kReplacementCharacter);
    if (code > 0xffff) units += static_cast<char16_t>(0xd800 + ((code - 0x10000) >> 10U));
    units += static_cast<char16_t>(code > 0xffff ? 0xdc00 + (code & 0x3ffU) : code);
    text.remove_prefix(character.bytes.size());
  }
  return units;
}

SourceFile::SourceFile(std::string text) : text_(std::move(text)) {
  for (std::size_t start = 0; start < text_.size();
       start = std::min(text_.find('\n', start), text_.size()) + 1)
    starts_.push_back(start);
}

std::optional<std::string_view> SourceFile::line(std::int64_t number) const {
  if (number < 1 || number > std::ssize(starts_)) return std::nullopt;
  const std::size_t end = number < std::ssize(starts_) ? starts_[number] : text_.size();
  std::string_view line = std::string_view(text_).substr(0, end).substr(starts_[number - 1]);
  for (const char ending : {'\n', '\r'})
    if (line.ends_with(ending)) line.remove_suffix(1);
  return line;
}

// A line's hash is a polynomial of the 100 units from its start, with no blanks and with any line
// end as a line feed. After the file come the unit 0xffff and zeros.
void SourceFile::hash_lines() {
  constexpr std::size_t kWindow = 100;
  constexpr std::uint64_t kBase = 37;
  std::u16string units;
  char16_t previous = 0;
  for (const char16_t unit : as_utf16(text_)) {
    if (unit != ' ' && unit != '\t' && (unit != '\n' || previous != '\r'))
      units += unit == '\r' ? u'\n' : unit;
    previous = unit;
  }
  const std::size_t end = units.size();
  units.append(1, 0xffff).append(kWindow, 0);

  std::unordered_map<std::uint64_t, int> occurrences;
  for (std::size_t start = 0; start <= end; start = std::min(units.find('\n', start), end) + 1) {
    std::uint64_t hash = 0;
    for (const char16_t unit : std::u16string_view(units).substr(start, kWindow))
      hash = hash * kBase + unit;
    hashes_.push_back(format("%lx:%d", hash, ++occurrences[hash]));
  }
}

std::string SourceFile::line_hash(int number) {
  if (!line(number)) return {};
  if (hashes_.empty()) hash_lines();
  return hashes_[number - 1];
}

} // namespace reqsan::merge
