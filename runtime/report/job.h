// This process's place in the job.
#pragma once

#include <optional>

namespace reqsan::report {

/// From MPI once it is up, and before that from the launcher's environment.
std::optional<int> rank();
std::optional<int> rank_count();

/// Called once MPI is up.
void join_job(std::optional<int> rank, std::optional<int> rank_count);
bool has_joined_job();

} // namespace reqsan::report
