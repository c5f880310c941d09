#include "support/text.h"

#include "support/output.h"

#include <bit>
#include <climits>
#include <optional>

#include <unistd.h>

namespace reqsan {
namespace {

struct Character {
  std::string_view bytes;
  std::optional<unsigned> code; // none for a byte that starts no UTF-8 sequence
};

// The C library's decoder follows the program's locale, so it is of no use here.
Character first_character(std::string_view text) {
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

bool is_control(unsigned code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

} // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [bytes, code] = first_character(text);
    if (code && !is_control(*code))
      result += bytes;
    else
      for (const unsigned char byte : bytes) result += format("\\x%02x", byte);
    text.remove_prefix(bytes.size());
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 64;
  return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string json_string(std::string_view text) {
  std::string result = "\"";
  while (!text.empty()) {
    const auto [bytes, code] = first_character(text);
    // Some readers of JSON lines also split at U+2028 and U+2029.
    if (!code || is_control(*code) || *code == 0x2028 || *code == 0x2029) {
      result += format("\\u%04x", code.value_or(0xfffd));
    } else {
      if (*code == '"' || *code == '\\') result += '\\';
      result += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return result + '"';
}

std::string counted(std::int64_t count, const std::string &noun) {
  const char *ending = noun.ends_with('s') ? "es" : "s";
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : ending);
}

std::string short_path(const std::string &path) {
  char folder[PATH_MAX];
  if (getcwd(folder, sizeof folder) == nullptr) return path;
  const std::string prefix = std::string(folder) + '/';
  return path.starts_with(prefix) ? path.substr(prefix.size()) : path;
}

} // namespace reqsan
