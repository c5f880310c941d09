#include "toolchain/digest.h"

#include "common/support/input.h"
#include "common/support/output.h"

#include <filesystem>

namespace reqsan::tools {

std::string digest_of_words(const Words &words) {
  std::string text;
  for (const std::string &word : words) text += word + '\0';
  return format("%016zx", std::hash<std::string>()(text));
}

std::string digest_of_files(const Words &paths) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20; // more than the plugin reads of any
  Words contents;
  for (const std::string &path : paths) {
    std::error_code ignored;
    const bool is_regular = std::filesystem::is_regular_file(path, ignored);
    contents.push_back(is_regular ? read_file(path, kMostBytes).value_or("") : "");
  }
  return digest_of_words(contents);
}

} // namespace reqsan::tools
