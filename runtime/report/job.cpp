#include "report/job.h"

#include "support/output.h"
#include "support/text.h"

#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <unistd.h>

namespace reqsan::report {
namespace {

constexpr int kUnknown = -1;

constinit std::atomic<int> rank_in_mpi{kUnknown};
constinit std::atomic<int> ranks_in_mpi{kUnknown};
constinit std::atomic<bool> joined{false};
constinit std::atomic<bool> takes_job_along{false};
constinit std::atomic<void (*)(int)> abort_job{nullptr};

std::optional<int> known_or_from(int known, std::initializer_list<const char *> variables) {
  if (known != kUnknown) return known;
  for (const char *variable : variables) {
    const char *text = std::getenv(variable);
    int number = 0;
    if (text != nullptr &&
        std::from_chars(text, text + std::strlen(text), number).ec == std::errc{})
      return number;
  }
  return std::nullopt;
}

// If Hydra reaps a rank before it sees the rank's connection close, it replaces the exit code by 1.
// It reaps only after other events, so it is given time to be done with those.
[[noreturn]] void exit_with_error_code() {
  let_launcher_read_stderr();
  usleep(20'000);
  exit_now(kErrorExitCode);
}

} // namespace

// Slurm's variables come last: a launcher inside an allocation passes its own on to every rank.
std::optional<int> rank() {
  return known_or_from(rank_in_mpi,
                       {"PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "SLURM_PROCID"});
}

std::optional<int> rank_count() {
  return known_or_from(ranks_in_mpi, {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_NTASKS"});
}

void join_job(std::optional<int> rank, std::optional<int> rank_count) {
  rank_in_mpi = rank.value_or(rank_in_mpi);
  ranks_in_mpi = rank_count.value_or(ranks_in_mpi);
  joined = true;
}

void abort_with(void (*abort)(int)) { abort_job = abort; }

bool has_joined_job() { return joined; }

void refuse_to_run(const std::string &cause) {
  write_all(STDERR_FILENO,
            format("==%d==ReqSan cannot run: %s\n", getpid(), printable(cause).c_str()));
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
