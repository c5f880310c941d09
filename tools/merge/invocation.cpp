#include "merge/invocation.h"

namespace reqsan::merge {

void Invocation::fill_from(const Invocation &other) {
  for (const auto field :
       {&Invocation::launch, &Invocation::command, &Invocation::folder, &Invocation::test})
    if ((this->*field).empty()) this->*field = other.*field;
}

std::string Invocation::text() const {
  std::string details;
  const auto add = [&](const char *label, const std::string &value) {
    if (!value.empty()) details += (details.empty() ? "" : ", ") + (label + value);
  };
  if (!launch.empty() && !launch.ends_with(' ' + command) && launch != command)
    add("rank's command ", command);
  add("in ", folder);
  add("test ", test);
  const std::string &line = launch.empty() ? command : launch;
  if (line.empty()) return details;
  return details.empty() ? line : line + " (" + details + ')';
}

void InvocationList::add(const Invocation &invocation) {
  constexpr std::size_t kMostNamed = 20;
  if (invocation.empty()) return;
  // The ranks of one job may each have a command line of their own.
  const std::string key = (invocation.launch.empty() ? invocation.command : invocation.launch) +
                          '\0' + invocation.folder + '\0' + invocation.test;
  if (seen_.insert(std::hash<std::string>{}(key)).second && named_.size() < kMostNamed)
    named_.push_back(invocation);
}

} // namespace reqsan::merge
