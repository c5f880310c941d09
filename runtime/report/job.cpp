#include "report/job.h"

#include "common/job/launchers.h"
#include "common/support/output.h"
#include "common/support/text.h"
#include "report/reporter.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

namespace reqsan::report {
namespace {

constexpr int kUnknown = -1;

constinit std::atomic<int> rank_in_mpi{kUnknown};
constinit std::atomic<int> ranks_in_mpi{kUnknown};
constinit std::atomic<bool> joined{false};
constinit std::atomic<bool> takes_job_along{false};
constinit std::atomic<void (*)(int)> abort_job{nullptr};

/// A library that does not understand its launcher takes each rank for a whole job.
void look_for_wrong_launcher() {
  const std::optional<LaunchedSize> size = size_if_launched_with_others();
  if (!size) return;
  say_incomplete(format("the launcher started %d ranks (%s), but each is a job of one rank, so "
                        "nothing between them was run. The launcher is not that of the program's "
                        "MPI: use the mpiexec that belongs to it, or give srun the right --mpi.",
                        size->ranks, size->variable));
}

// If Hydra reaps a rank before it sees the rank's connection close, it replaces the exit code by 1.
// It reaps only after other events, so it is given time to be done with those.
[[noreturn]] void exit_with_error_code() {
  let_launcher_read_stderr();
  usleep(20'000);
  exit_now(kErrorExitCode);
}

} // namespace

std::optional<int> rank() { return rank_in_mpi != kUnknown ? rank_in_mpi.load() : launched_rank(); }

std::optional<int> rank_count() {
  return ranks_in_mpi != kUnknown ? ranks_in_mpi.load() : launched_rank_count();
}

void join_job(std::optional<int> rank, std::optional<int> rank_count) {
  rank_in_mpi = rank.value_or(rank_in_mpi);
  ranks_in_mpi = rank_count.value_or(ranks_in_mpi);
  joined = true;
  if (rank_count == 1) look_for_wrong_launcher();
}

void abort_with(void (*abort)(int)) { abort_job = abort; }

bool has_joined_job() { return joined; }

void refuse_to_run(const std::string &cause) {
  write_to_stderr(format("==%d==ReqSan cannot run: %s\n", getpid(), printable(cause).c_str()));
  store_refusal(cause);
  let_launcher_read_stderr();
  exit_now(1);
}

void flush_stdout() {
  if (ftrylockfile(stdout) != 0) return;
  std::fflush(stdout);
  funlockfile(stdout);
}

void end_job() {
  flush_stdout();
  let_launcher_read_stderr();
  // MPI_Abort may call exit, where LeakSanitizer or the program's handlers would change the code.
  std::atexit(exit_with_error_code);
  // After a plain exit, a launcher may return the code of a rank that it killed.
  if (void (*abort)(int) = abort_job.exchange(nullptr)) abort(kErrorExitCode);
  exit_with_error_code();
}

void take_job_along_at_exit() { takes_job_along = true; }

void exit_after_errors() {
  // Open MPI kills the other ranks at this exit code, and they may have yet to report their leaks.
  if (rank_count().value_or(1) > 1) {
    sleep(1);
    if (takes_job_along) end_job();
  }
  exit_with_error_code();
}

} // namespace reqsan::report
