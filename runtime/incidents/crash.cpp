// The handler of fatal signals. It uses neither the program's heap nor the thread's stack, and
// makes each step an attempt, so that a report comes out whatever else is broken.
#include "incidents/crash.h"

#include "base/sanitizer_interface.h"
#include "base/spin_lock.h"
#include "common/job/activation_file.h"
#include "common/job/options.h"
#include "common/job/status_page.h"
#include "common/support/output.h"
#include "incidents/clues.h"
#include "platform/loader/modules.h"
#include "platform/process/process.h"
#include "platform/signals/debugger.h"
#include "platform/signals/fatal_signals.h"
#include "platform/signals/guarded.h"
#include "platform/signals/signal_stack.h"
#include "platform/threads/side_stack.h"
#include "report/halting.h"
#include "report/job.h"
#include "report/reporter.h"
#include "report/symbolizer.h"

#include <algorithm>
#include <cstdio>

#include <unistd.h>

namespace reqsan::incidents {
namespace {

constexpr int kSecondsForAClue = 2;
constexpr int kSecondsForSymbols = 60;

constinit thread_local bool is_abort_expected = false;

/// The runtime is also in shells, and in the helpers that a rank starts.
bool may_be_part_of_job() {
  if (report::is_part_of_job()) return true;
  const auto is_mpi = [](const os::Module &module) {
    return module.file_name().starts_with("libmpi");
  };
  return !os::began_as_fork && std::ranges::any_of(os::loaded_modules(), is_mpi) &&
         !os::descends_from_rank();
}

report::SourceFrame frame_to_blame(const report::Report &report) {
  const report::OperationReport *call = report.current_call();
  const report::Trace &trace = call != nullptr ? call->origin : report.traces[0].trace;
  const auto own =
      std::ranges::find(trace, os::loaded_modules()[0].path, &report::SourceFrame::module);
  if (own != trace.end() && trace[0].is_in_c_library()) return *own;
  return trace.empty() ? report::SourceFrame{} : trace[0];
}

class Inquiry {
public:
  Inquiry(const siginfo_t &signal, const ucontext_t &context)
      : number_(signal.si_signo), context_(context), clues_{os::fault_from(signal)} {}

  void run() {
    bool is_ours = true;
    attempt(kSecondsForAClue, [&] { is_ours = may_be_part_of_job(); });
    if (!is_ours) return;
    // The turn is never given up, so other threads that fail wait here for the end.
    const int patience = options.on_error == OnError::Wait ? 0 : 2 * kSecondsForSymbols;
    attempt(patience, [&] { new (turn_) report::Turn; });
    if (report::is_halting()) exit_now(report::kErrorExitCode);
    // Its cause may have been suppressed.
    const bool is_explained = is_abort_expected && report::errors_so_far() != 0;
    if (!is_explained && !attempt(2 * kSecondsForSymbols, [&] { publish(); })) say_the_least();
    report::begin_halting();
    os::write_to_receipt(static_cast<char>(number_));
    was_reported_ = true;
  }

  [[nodiscard]] bool was_reported() const { return was_reported_; }

  /// Other handlers call malloc, and so would wait for its lock.
  [[nodiscard]] bool may_run_next_handler() const {
    return !is_in_allocator_ || sanitizer_owns_heap();
  }

private:
  bool attempt(int seconds, FunctionRef<void()> work) const {
    return os::attempt(number_, seconds, work);
  }

  void gather() {
    attempt(kSecondsForAClue, [&] { os::examine(clues_.fault, context_); });
    attempt(kSecondsForAClue, [&] { clues_.call = current_call_of(os::thread_calls); });
    if (!clues_.fault.address || !may_read_records_) return;
    clues_.were_buffers_searched = true;
    const bool has_arguments = attempt(kSecondsForAClue, [&] { search_current_call(clues_); });
    if (!attempt(kSecondsForAClue, [&] { search_pending(clues_); }) || !has_arguments)
      clues_.were_buffers_searched = false;
  }

  void publish() {
    gather();
    report::Report report;
    report.kind = "crash";
    report.traces.push_back({"stack", "It happened here:", {}});
    const bool has_symbols = attempt(kSecondsForSymbols, [&] {
      report.traces[0].trace = report::symbolize_whole(clues_.fault.stack);
    });
    is_in_allocator_ = is_in_allocator(report.traces[0].trace);
    put_into_words(clues_, report);
    if (has_symbols) {
      attempt(kSecondsForSymbols, [&] {
        if (clues_.call) add_current_call(report, *clues_.call);
        report.blamed = frame_to_blame(report);
        if (may_read_records_) add_pending(report, clues_.call);
      });
    }
    report::publish(std::move(report));
  }

  /// With no memory at all.
  void say_the_least() const {
    char line[160];
    std::snprintf(line, sizeof line,
                  "==%d==ERROR: ReqSan: crash on rank %d, by signal %d. The report could not be "
                  "finished.\n",
                  getpid(), report::rank().value_or(0), number_);
    write_to_stderr(line);
    let_launcher_read_stderr();
  }

  int number_;
  const ucontext_t &context_;
  Clues clues_;
  bool may_read_records_ = !SpinLock::any_held_by_this_thread();
  bool was_reported_ = false;
  bool is_in_allocator_ = false;
  alignas(report::Turn) std::byte turn_[sizeof(report::Turn)]{};
};

void handle(int /*number*/, siginfo_t *signal, void *context) {
  os::give_up_any_attempt();
  bool was_reported = false;
  bool may_run_next_handler = true;
  auto inquire = [&] {
    os::disable_signal_stack();
    Inquiry inquiry(*signal, *static_cast<const ucontext_t *>(context));
    inquiry.run();
    was_reported = inquiry.was_reported();
    may_run_next_handler = inquiry.may_run_next_handler();
  };
  if (os::is_original_process()) os::run_on_side_stack(inquire);
  if (was_reported && options.on_error != OnError::Exit) {
    if (options.on_error == OnError::Abort) os::allow_core_dump();
    report::wait_if_asked();
  } else if (may_run_next_handler) {
    os::pass_to_next_handler(*signal, context);
  }
  os::take_default_course(*signal);
}

} // namespace

void watch_for_crashes() { os::watch_fatal_signals(handle); }

void expect_abort() { is_abort_expected = true; }

} // namespace reqsan::incidents
