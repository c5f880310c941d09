#include "toolchain/words.h"

#include "common/support/output.h"
#include "common/support/shell.h"

#include <algorithm>

namespace reqsan::tools {

Words concatenate(std::initializer_list<Words> parts) {
  Words all;
  for (const Words &part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

bool is_plain_word(const std::string &word) {
  return !word.empty() && std::ranges::all_of(word, is_plain_to_shell);
}

std::string percent_encoded(const std::string &text) {
  std::string encoded;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte != '%' && byte != ',' && is_plain_to_shell(byte))
      encoded += character;
    else
      encoded += format("%%%02X", byte);
  }
  return encoded;
}

std::string to_shell_line(const Words &words) {
  std::string line;
  for (const std::string &word : words) {
    if (!line.empty()) line += ' ';
    line += shell_word(word);
  }
  return line;
}

} // namespace reqsan::tools
