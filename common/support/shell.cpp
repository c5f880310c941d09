#include "common/support/shell.h"

#include <algorithm>

namespace reqsan {

// The C library's isalnum would follow the program's locale.
bool is_plain_to_shell(unsigned char byte) {
  constexpr unsigned char kLastAscii = 0x7f;
  constexpr std::string_view kPunctuation = "+,-./:=@_%";
  return byte > kLastAscii || (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
         (byte >= 'A' && byte <= 'Z') ||
         kPunctuation.find(static_cast<char>(byte)) != std::string_view::npos;
}

std::string shell_word(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, is_plain_to_shell)) return std::string(word);
  std::string quoted = "'";
  for (const char character : word) {
    if (character == '\'')
      quoted += R"('\'')";
    else
      quoted += character;
  }
  return quoted + "'";
}

} // namespace reqsan
