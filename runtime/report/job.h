// This process's place in the job, and how to end the job.
#pragma once

#include <optional>
#include <string>

namespace reqsan::report {

inline constexpr int kErrorExitCode = 66;

/// From MPI once it is up, and before that from the launcher's environment.
std::optional<int> rank();
std::optional<int> rank_count();

/// Called once MPI is up.
void join_job(std::optional<int> rank, std::optional<int> rank_count);
bool has_joined_job();

/// Says why, and ends the process with exit code 1.
[[noreturn]] void refuse_to_run(const std::string &cause);

/// `abort` ends all ranks, or returns where it cannot.
void abort_with(void (*abort)(int exit_code));

/// Unless another thread is using it.
void flush_stdout();

[[noreturn]] void end_job();

/// The other ranks will be left waiting, so exit_after_errors() is to end them too.
void take_job_along_at_exit();

/// For a process that has had errors, and has now run to its end.
[[noreturn]] void exit_after_errors();

} // namespace reqsan::report
