#include "common/job/preload.h"

#include "common/support/keep_errno.h"

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace reqsan {
namespace {

// The item may stand anywhere in the list, since a script may have added items on either side.
std::optional<std::string> without_item(std::string list, std::string_view item) {
  const auto is_separator = [](char character) { return character == ':' || character == ' '; };
  for (std::size_t at = list.find(item); at != std::string::npos; at = list.find(item, at + 1)) {
    const std::size_t end = at + item.size();
    if (at != 0 && !is_separator(list[at - 1])) continue;
    if (end == list.size()) return list.erase(at == 0 ? 0 : at - 1);
    if (is_separator(list[end])) return list.erase(at, item.size() + 1);
  }
  return std::nullopt;
}

// Unlike setenv, putenv does not call the program's malloc for a variable that exists.
void replace_variable(const std::string &name, const std::string &value) {
  const std::string entry = name + '=' + value;
  char *kept = new char[entry.size() + 1]{};
  entry.copy(kept, entry.size());
  putenv(kept);
}

void take_back_addition(const std::string &name, const std::string &note) {
  const char *item = std::getenv(note.c_str());
  if (item == nullptr) return;
  const char *list = std::getenv(name.c_str());
  if (const auto rest = without_item(list != nullptr ? list : "", item)) {
    if (rest->empty())
      unsetenv(name.c_str());
    else
      replace_variable(name, *rest);
  }
  unsetenv(note.c_str());
}

} // namespace

void keep_asan_from_children() {
  if (std::getenv(kAsanVariable) != nullptr) take_back_addition("LD_PRELOAD", kAsanVariable);
}

void take_back_additions() {
  const KeepErrno keep_errno;
  for (const char *name : kListVariables)
    take_back_addition(name, std::string(kAddedToPrefix) + name);
}

} // namespace reqsan
