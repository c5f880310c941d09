#include "incidents/early_exit.h"

#include "incidents/situation.h"
#include "mpi/session.h"
#include "os/modules.h"
#include "os/side_stack.h"
#include "os/threads.h"
#include "report/halting.h"
#include "report/job.h"
#include "report/reporter.h"
#include "report/symbolizer.h"
#include "support/output.h"
#include "support/spin_lock.h"

#include <algorithm>
#include <cstdio>

#include <unistd.h>

namespace reqsan::incidents {
namespace {

// What the MPI libraries, their plugins and their links to the launcher are called.
constexpr std::string_view kPartsOfMpi[] = {
    "libmpi.",     "libmpich",     "libmpifort.",  "libmpicxx.", "libmpi_mpifh.", "libmpi_usempi",
    "libmpi_cxx.", "libopen-pal.", "libopen-rte.", "mca_",       "libmca_",       "libpmi.",
    "libpmi2.",    "libpmix.",     "libucp.",      "libucs.",    "libuct.",       "libuct_",
    "libucc.",     "libslurm",     "libfabric."};

bool is_part_of_mpi(Address code) {
  const std::string_view library = os::file_name_at(code);
  return mpi::is_library_code(code) ||
         std::ranges::any_of(kPartsOfMpi, [&](auto name) { return library.starts_with(name); });
}

/// Not so in MPI_Abort, at a fatal MPI error, or in a signal handler: those have told of their
/// cause.
bool is_programs_choice(const std::vector<Address> &stack) {
  const auto is_signal = [](Address code) {
    return os::rule_for_return_to(code).end == os::FrameRule::End::InSignalContext;
  };
  const auto decider = std::ranges::find_if(
      stack, [](Address code) { return os::is_in_program(code) || is_part_of_mpi(code); });
  return !os::is_library_thread() && std::ranges::none_of(stack, is_signal) &&
         (decider == stack.end() || !is_part_of_mpi(*decider));
}

report::Report put_into_words(int status, const std::vector<Address> &stack) {
  report::Trace trace = report::symbolize_whole(stack);
  const auto caller = std::ranges::find_if_not(trace, &report::SourceFrame::is_in_c_library);
  const bool has_returned = caller == trace.end();
  if (!has_returned) trace.erase(trace.begin(), caller);
  const auto own = std::ranges::find_if(trace, [](const report::SourceFrame &frame) {
    return frame.module.find("/libgfortran") == std::string::npos;
  });

  report::Report report;
  report.kind = "exit-without-finalize";
  report.message = has_returned && gettid() == getpid()
                       ? format("The main program returned %d", status)
                       : format("The process exited with status %d", status);
  report.message += mpi::has_begun_to_finalise() ? " before MPI_Finalize had returned."
                                                 : " after MPI_Init, without calling MPI_Finalize.";
  report.hint = "call MPI_Finalize on every way out, or MPI_Abort to end the whole job.";
  report.numbers = {{"status", status}};
  report.blamed = own != trace.end() ? *own : report::SourceFrame{};
  if (has_returned)
    report.blamed = {.function = "main", .file = os::loaded_modules()[0].path, .module = {}};
  report.traces.push_back({"stack", has_returned ? "" : "It exited here:", std::move(trace)});
  add_pending(report, std::nullopt);
  return report;
}

} // namespace

[[gnu::noinline]] void judge_exit(int status) {
  if (!mpi::has_world() || SpinLock::any_held_by_this_thread()) return;
  std::vector<Address> stack;
  os::walk_stack(REQSAN_CALLER,
                 [&](const os::Frame &frame) { stack.push_back(frame.return_address); });
  if (!is_programs_choice(stack)) return;
  const report::Turn turn;
  bool is_error = false;
  auto tell = [&] {
    is_error = !report::is_halting() && mpi::library_is_up() &&
               report::publish(put_into_words(status, stack));
  };
  os::run_on_side_stack(tell);
  if (!is_error) return;
  report::begin_halting();
  report::offer_to_debugger();
#ifndef OPEN_MPI // its launcher gives this rank's code anyway, and its destructors may have run
  report::take_job_along_at_exit();
#endif
}

} // namespace reqsan::incidents
