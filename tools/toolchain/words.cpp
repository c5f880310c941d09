#include "toolchain/words.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace reqsan::tools {
namespace {

bool is_plain_to_shell(unsigned char byte) {
  constexpr unsigned char kLastAscii = 0x7f;
  constexpr std::string_view kPunctuation = "+,-./:=@_%";
  return byte > kLastAscii || std::isalnum(byte) != 0 ||
         kPunctuation.find(static_cast<char>(byte)) != std::string_view::npos;
}

std::string quote(const std::string &word) {
  if (is_plain_word(word)) return word;
  std::string quoted = "'";
  for (const char character : word) {
    if (character == '\'')
      quoted += R"('\'')";
    else
      quoted += character;
  }
  return quoted + "'";
}

} // namespace

Words concatenate(std::initializer_list<Words> parts) {
  Words all;
  for (const Words &part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

bool is_plain_word(const std::string &word) {
  return !word.empty() && std::ranges::all_of(word, is_plain_to_shell);
}

std::string percent_encoded(const std::string &text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte != '%' && is_plain_to_shell(byte))
      encoded += character;
    else
      encoded += {'%', kDigits[byte / 16], kDigits[byte % 16]};
  }
  return encoded;
}

std::string to_shell_line(const Words &words) {
  std::string line;
  for (const std::string &word : words) {
    if (!line.empty()) line += ' ';
    line += quote(word);
  }
  return line;
}

} // namespace reqsan::tools
