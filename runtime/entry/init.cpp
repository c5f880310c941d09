// The start of the process, and of a child that it forks.
#include "platform/process/process.h"

#include "common/job/activation_file.h"
#include "common/job/launchers.h"
#include "common/job/options.h"
#include "common/job/preload.h"
#include "common/support/keep_errno.h"
#include "common/support/output.h"
#include "core/index/thread_stacks.h"
#include "core/tally.h"
#include "entry/allocators/malloc.h"
#include "entry/libc/exits.h"
#include "entry/libc/threads.h"
#include "incidents/crash.h"
#include "platform/loader/modules.h"
#include "platform/loader/next_symbol.h"
#include "platform/memory/host_memory.h"
#include "platform/process/check_folder.h"
#include "platform/process/inheritance.h"
#include "report/job.h"
#include "report/reporter.h"

#include <cstdlib>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/single_threaded.h>
#include <unistd.h>

namespace reqsan::os {
namespace {

constinit pid_t original_pid = 0;

const char *value_of(const char *variable) {
  const char *value = std::getenv(variable);
  return value != nullptr ? value : "";
}

void read_options() {
  std::optional<std::string> mistake = parse_options(value_of(kCheckOptionsVariable), options);
  if (!mistake) mistake = amend_options(value_of("REQSAN_OPTIONS"), options);
  if (mistake) report::refuse_to_run("in REQSAN_OPTIONS, " + *mistake);
  if (options.help && report::rank().value_or(0) == 0) write_to_stderr(describe_options());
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
  drop_kept_stderr();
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

/// 'reqsan check' loads the runtime into every shell and compiler, whose crashes are their own.
bool is_bystander() {
  return check_folder() != nullptr && dlsym(RTLD_NEXT, "PMPI_Wait") == nullptr;
}

// glibc gives constructors the arguments of main.
[[gnu::constructor]] void start_process(int argument_count, char **arguments) {
  const KeepErrno keep_errno;
  original_pid = getpid();
  if (was_launched()) keep_stderr();
  note_starting_folder();
  join_check();
  read_options();
  join_launch({arguments, static_cast<std::size_t>(argument_count)});
  note_inheritance();
  find_receipt();
  find_host_memory();
  watch_heap();
  adopt_this_thread();
  if (!is_bystander()) incidents::watch_for_crashes();
  dlerror(); // the runtime's failed lookups are not the program's
  pthread_atfork(nullptr, nullptr, start_child);
  watch_exits();
  check_that_calls_arrive();
}

} // namespace

bool is_original_process() { return getpid() == original_pid; }

void become_rank() {
  keep_stderr();
  incidents::watch_for_crashes();
  note_rank_of_launch();
  write_to_receipt(kRankIsChecked);
  unsetenv(kReceiptVariable);
  // Under 'reqsan check', a job that this rank starts is to be checked too.
  if (check_folder() == nullptr) take_back_additions();
}

} // namespace reqsan::os
