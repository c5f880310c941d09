#include "common/support/shell.h"

#include "common/support/output.h"
#include "common/support/words.h"

#include <algorithm>

namespace reqsan {
namespace {

// The C library's isalnum would follow the program's locale.
bool is_plain_to_shell(unsigned char byte) {
  constexpr unsigned char kLastAscii = 0x7f;
  constexpr std::string_view kPunctuation = "+,-./:=@_%";
  return byte > kLastAscii || (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
         (byte >= 'A' && byte <= 'Z') ||
         kPunctuation.find(static_cast<char>(byte)) != std::string_view::npos;
}

} // namespace

bool is_plain_word(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_plain_to_shell);
}

std::string shell_word(std::string_view word) {
  if (is_plain_word(word)) return std::string(word);
  std::string quoted = "'";
  for (const char sign : word) quoted += sign == '\'' ? R"('\'')" : std::string(1, sign);
  return quoted + "'";
}

std::string to_shell_line(Words words) {
  for (std::string &word : words) word = shell_word(word);
  return joined(words, " ");
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text)
    encoded +=
        format(byte != '%' && byte != ',' && is_plain_to_shell(byte) ? "%c" : "%%%02X", byte);
  return encoded;
}

} // namespace reqsan
