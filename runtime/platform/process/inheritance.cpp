#include "platform/process/inheritance.h"

#include "common/job/preload.h"
#include "platform/process/check_folder.h"

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

namespace reqsan {
namespace {

using Environment = std::span<char *const>;

struct Variable {
  std::string entry; // NAME=value
  bool is_item;      // the value need only be one item of the list that the variable holds

  [[nodiscard]] std::string_view start() const {
    return std::string_view(entry).substr(0, entry.find('=') + 1);
  }

  /// `present` is the variable's entry in some environment.
  [[nodiscard]] bool is_served_by(std::string_view present) const {
    const std::string_view item = std::string_view(entry).substr(start().size());
    return !is_item || present.find(item, start().size()) != std::string_view::npos;
  }
};

constinit std::vector<Variable> *variables = nullptr;

void remember(const std::string &name, const char *value, bool is_item) {
  if (value != nullptr) variables->push_back({name + '=' + value, is_item});
}

Environment entries_of(char *const *environment) {
  std::size_t count = 0;
  while (environment != nullptr && environment[count] != nullptr) ++count;
  return {environment, count};
}

template <typename Entries> auto find_entry(const Entries &entries, std::string_view start) {
  return std::ranges::find_if(entries,
                              [&](std::string_view entry) { return entry.starts_with(start); });
}

bool declines_check(Environment entries) {
  const std::string_view name = kCheckVariable;
  return std::ranges::any_of(entries, [&](std::string_view entry) {
    return entry.starts_with(name) && entry.substr(name.size()) == "=";
  });
}

} // namespace

void note_inheritance() {
  if (std::getenv((std::string(kAddedToPrefix) + "LD_PRELOAD").c_str()) == nullptr) return;
  variables = new std::vector<Variable>;
  for (const char *list : kListVariables) {
    const std::string note = std::string(kAddedToPrefix) + list;
    remember(list, std::getenv(note.c_str()), true);
    remember(note, std::getenv(note.c_str()), false);
  }
  for (const char *name : {"REQSAN_OPTIONS", kCheckVariable, kCheckOptionsVariable, kLaunchVariable,
                           kOpenMpi4Variable, kOpenMpi5Variable})
    remember(name, std::getenv(name), false);
}

bool has_inheritance() { return variables != nullptr; }

std::vector<std::string> inherited_settings() {
  std::vector<char *> room(room_for_inheritance(environ));
  const Environment entries = entries_of(with_inheritance(environ, room));
  std::vector<std::string> settings;
  for (const Variable &variable : *variables)
    if (const auto entry = find_entry(entries, variable.start()); entry != entries.end())
      settings.emplace_back(*entry);
  return settings;
}

bool lacks_inheritance(char *const *environment) {
  const Environment entries = entries_of(environment);
  if (variables == nullptr || declines_check(entries)) return false;
  return std::ranges::any_of(*variables, [&](const Variable &variable) {
    const auto found = find_entry(entries, variable.start());
    return found == entries.end() || !variable.is_served_by(*found);
  });
}

std::size_t room_for_inheritance(char *const *environment) {
  if (variables == nullptr) return 0;
  const Environment entries = entries_of(environment);
  std::size_t bytes = 0;
  for (const Variable &variable : *variables)
    if (const auto list = find_entry(entries, variable.start());
        variable.is_item && list != entries.end())
      bytes += variable.entry.size() + std::string_view(*list).size();
  return entries.size() + variables->size() + 1 + (bytes + sizeof(char *) - 1) / sizeof(char *);
}

char *const *with_inheritance(char *const *environment, std::span<char *> room) {
  const Environment entries = entries_of(environment);
  if (variables == nullptr || declines_check(entries)) return environment;
  char **end = std::ranges::copy(entries, room.data()).out;
  char *text = reinterpret_cast<char *>(room.data() + entries.size() + variables->size() + 1);
  for (Variable &variable : *variables) {
    const std::span present(room.data(), end);
    const auto found = find_entry(present, variable.start());
    if (found == present.end()) {
      *end++ = variable.entry.data();
      continue;
    }
    const std::string_view list = *found + variable.start().size();
    if (variable.is_served_by(*found)) continue;
    *found = text;
    text = std::ranges::copy(variable.entry, text).out;
    if (!list.empty()) *text++ = ':';
    text = std::ranges::copy(list, text).out;
    *text++ = '\0';
  }
  *end = nullptr;
  return room.data();
}

} // namespace reqsan
