// The start and the end of the process.
#include "os/process.h"

#include "core/tally.h"
#include "core/thread_stacks.h"
#include "incidents/crash.h"
#include "incidents/early_exit.h"
#include "os/heap_hooks.h"
#include "os/host_memory.h"
#include "os/modules.h"
#include "os/next_symbol.h"
#include "os/threads.h"
#include "report/job.h"
#include "report/reporter.h"
#include "support/keep_errno.h"
#include "support/options.h"
#include "support/output.h"

#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/single_threaded.h>
#include <unistd.h>

namespace reqsan::os {
namespace {

constinit pid_t original_pid = 0;

void read_options() {
  const char *text = std::getenv("REQSAN_OPTIONS");
  if (const auto mistake = parse_options(text != nullptr ? text : "", options))
    report::refuse_to_run("in REQSAN_OPTIONS, " + *mistake);
  if (options.help && report::rank().value_or(0) == 0) write_all(STDERR_FILENO, describe_options());
}

// Handlers run in the reverse order of their registration, so this one follows the program's own
// and its destructors.
void at_exit(int status, void * /*unused*/) {
  if (!is_original_process()) return;
  incidents::judge_exit(status);
  if (!report::finish_process()) return;
  std::fflush(nullptr);
  report::exit_after_errors();
}

[[noreturn]] void exit_without_handlers(int status) {
  if (!is_original_process()) exit_now(status);
  incidents::judge_exit(status);
  if (report::finish_process()) report::exit_after_errors();
  exit_now(status);
}

void check_that_calls_arrive() {
  const std::optional<Module> first = module_at(address_of(dlsym(RTLD_DEFAULT, "PMPI_Wait")));
  if (!first || first->extent.overlaps(runtime_extent())) return;
  // An MPI library that was built with ReqSan brings the runtime to programs that know nothing of
  // it.
  if (find_in(*first, abi::kDiedSymbol) != nullptr) return;
  report::say_inactive(
      "MPI calls do not reach ReqSan, because the MPI library was loaded before it. Link "
      "the program itself with reqsan-cc, or with 'reqsan flags --link'.");
}

void start_child() {
  forget_other_threads();
  began_as_fork = true;
  // With threads, the locks that annotations and tracked blocks take may be held for good.
  const bool takes_locks = core::tally.all_posted() != 0 || options.heap_bounds;
  if (!report::has_joined_job() && (!takes_locks || __libc_single_threaded != 0)) {
    original_pid = getpid(); // it may yet become a rank
    report::start_afresh();
    return;
  }
  forked = true;
  core::calls_may_overlap = true; // which closes the fast lane
  core::disown_stack_after_fork();
}

[[gnu::constructor]] void start_process() {
  const KeepErrno keep_errno;
  original_pid = getpid();
  read_options();
  note_starting_folder();
  find_host_memory();
  if (!start_watching_heap())
    report::say("the program's allocator has no malloc_usable_size, so frees go unchecked.");
  adopt_this_thread();
  incidents::watch_for_crashes();
  pthread_atfork(nullptr, nullptr, start_child);
  on_exit(at_exit, nullptr);
  check_that_calls_arrive();
}

} // namespace

bool is_original_process() { return getpid() == original_pid; }

} // namespace reqsan::os

REQSAN_EXPORT void _exit(int status) { reqsan::os::exit_without_handlers(status); }
REQSAN_EXPORT void _Exit(int status) noexcept { reqsan::os::exit_without_handlers(status); }
