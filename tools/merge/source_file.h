// A SourceFile holds the text of one source file, which is read once however many reports name it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reqsan::merge {

class SourceFile {
public:
  explicit SourceFile(std::string text);

  /// Returns a line without its line end. The first line is number 1.
  [[nodiscard]] std::optional<std::string_view> line(std::int64_t number) const;

  /// Returns what GitHub's upload action computes as primaryLocationLineHash. It is empty if there
  /// is no such line.
  std::string line_hash(int number);

private:
  void hash_lines();

  std::string text_;
  std::vector<std::size_t> starts_;
  std::vector<std::string> hashes_;
};

/// SARIF counts columns in UTF-16 units, and the upload action hashes them.
std::u16string as_utf16(std::string_view text);

} // namespace reqsan::merge
