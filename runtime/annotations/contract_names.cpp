// Settles the doubts that object files have about the names in their contracts. See
// pass/contracts/misspellings.h.
#include "report/reporter.h"
#include "reqsan/abi.h"
#include "support/keep_errno.h"

#include <dlfcn.h>
#include <map>
#include <string>
#include <unistd.h>
#include <vector>

namespace {

/// Each name that has been spoken of, with the doubt that is still to be told, if any. Only
/// constructors come here, and the dynamic linker runs those one at a time.
struct Names {
  std::map<std::string, std::string> doubts;
  bool has_news = false;
  std::vector<std::string> notes; // the doubts that were not dispelled
  pid_t teller = 0;               // a forked child does not repeat them
};

constinit Names *names = nullptr;

/// A library that was built without the contracts may have the function.
bool is_exported(const std::string &name) {
  if (dlsym(RTLD_DEFAULT, name.c_str()) != nullptr) return true;
  dlerror(); // the program must not find this failure
  return false;
}

/// Notes wait for a job. A program with no MPI and a misspelt `post` never becomes part of one.
[[gnu::destructor]] void print_notes_of_no_job() {
  if (names == nullptr || names->teller != getpid() || reqsan::report::is_part_of_job()) return;
  for (const std::string &note : names->notes) reqsan::report::print_note(note);
}

} // namespace

void __reqsan_contract_function(const char *name, const char *doubt) noexcept {
  const reqsan::KeepErrno keep_errno;
  if (names == nullptr) names = new Names;
  if (doubt == nullptr)
    names->doubts[name].clear();
  else if (names->doubts.try_emplace(name, doubt).second)
    names->has_news = true;
}

void __reqsan_review_contracts() noexcept {
  const reqsan::KeepErrno keep_errno;
  if (names == nullptr || !names->has_news) return;
  names->has_news = false;
  for (auto &[name, doubt] : names->doubts) {
    if (!doubt.empty() && !is_exported(name)) {
      reqsan::report::say(doubt);
      names->notes.push_back(doubt);
      names->teller = getpid();
    }
    doubt.clear();
  }
}
