#include "platform/process/inheritance.h"

#include "common/job/preload.h"
#include "platform/process/check_folder.h"

#include <algorithm>
#include <cstdlib>
#include <span>

#include <alloca.h>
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
  std::vector<std::string> settings;
  with_inheritance(environ, [&](char *const *environment) {
    const Environment entries = entries_of(environment);
    for (const Variable &variable : *variables)
      if (const auto entry = find_entry(entries, variable.start()); entry != entries.end())
        settings.emplace_back(*entry);
    return 0;
  });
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

int with_inheritance(char *const *environment, FunctionRef<int(char *const *)> use) {
  if (!lacks_inheritance(environment)) return use(environment);
  const Environment entries = entries_of(environment);
  const std::size_t most_entries = entries.size() + variables->size();
  auto **full = static_cast<char **>(alloca((most_entries + 1) * sizeof(char *)));
  char **end = std::ranges::copy(entries, full).out;
  for (Variable &variable : *variables) {
    const std::span present(full, end);
    const auto found = find_entry(present, variable.start());
    if (found == present.end()) {
      *end++ = variable.entry.data();
    } else if (!variable.is_served_by(*found)) {
      const std::string_view list = *found + variable.start().size();
      const std::size_t size = variable.entry.size() + list.size() + 2; // with ':' and NUL
      *found = static_cast<char *>(alloca(size));
      char *text = std::ranges::copy(variable.entry, *found).out;
      if (!list.empty()) *text++ = ':';
      *std::ranges::copy(list, text).out = '\0';
    }
  }
  *end = nullptr;
  return use(full);
}

} // namespace reqsan
