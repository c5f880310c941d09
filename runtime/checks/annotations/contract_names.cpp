#include "checks/annotations/contract_names.h"

#include "base/spin_lock.h"
#include "report/reporter.h"

#include <dlfcn.h>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

namespace reqsan::annotations {
namespace {

struct Names {
  std::map<std::string, std::string> doubts; // by name; a doubt is emptied once it is settled
  std::vector<std::string> told;
  pid_t owner = getpid(); // a forked child does not repeat the notes
};

constinit SpinLock lock;
constinit Names *names = nullptr;

/// A library that was built without the contracts may have the function.
bool is_exported(const std::string &name) {
  if (dlsym(RTLD_DEFAULT, name.c_str()) != nullptr) return true;
  dlerror(); // the program must not find this failure
  return false;
}

std::map<std::string, std::string> take_doubts() {
  std::map<std::string, std::string> open;
  const std::lock_guard guard(lock);
  for (auto &[name, doubt] : names->doubts)
    if (!doubt.empty()) open[name] = std::exchange(doubt, {});
  return open;
}

} // namespace

void review_contract_names_at_exit() {
  if (names == nullptr || names->owner != getpid() || SpinLock::any_held_by_this_thread()) return;
  review_contract_names();
  // Notes wait for a job. A program with no MPI and a misspelt `post` never becomes part of one.
  if (report::is_part_of_job()) return;
  const std::lock_guard guard(lock);
  for (const std::string &doubt : names->told) report::print_note(doubt);
}

void review_doubts() {
  if (!has_doubts_to_review.exchange(false)) return;
  std::set<std::string> places; // each doubt starts with its rule's FILE:LINE
  for (const auto &[name, doubt] : take_doubts()) {
    if (is_exported(name) || !places.insert(doubt.substr(0, doubt.find(": "))).second) continue;
    report::say(doubt);
    const std::lock_guard guard(lock);
    names->told.push_back(doubt);
  }
}

void note_contract_name(const char *name, const char *doubt) {
  const std::lock_guard guard(lock);
  if (names == nullptr) names = new Names;
  if (doubt == nullptr)
    names->doubts[name].clear();
  else if (names->doubts.try_emplace(name, doubt).second)
    has_doubts_to_review = true;
}

} // namespace reqsan::annotations
