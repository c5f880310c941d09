// The C library's decoder follows the program's locale, so it is of no use here.
#pragma once

#include <bit>
#include <optional>
#include <string_view>

namespace reqsan {

inline constexpr unsigned kReplacementCharacter = 0xfffd;

struct Character {
  std::string_view bytes;
  std::optional<unsigned> code; // none for a byte that starts no UTF-8 sequence
};

/// The text must not be empty.
inline Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<unsigned>(std::countl_one(lead));
  if (length == 0) return {text.substr(0, 1), lead};
  const Character invalid{text.substr(0, 1), std::nullopt};
  if (length == 1 || length > 4 || length > text.size()) return invalid;
  unsigned code = lead & (0x7fU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if (std::countl_one(byte) != 1) return invalid;
    code = code << 6U | (byte & 0x3fU);
  }
  constexpr unsigned kSmallestOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kSmallestOfLength[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
    return invalid;
  return {text.substr(0, length), code};
}

} // namespace reqsan
