// This process's place in the job.
#pragma once

#include <optional>

namespace reqsan::report {

/// The rank and the count come from MPI once it is up, and until then from the environment.
std::optional<int> rank();
std::optional<int> rank_count();

/// Notes that MPI is up, with the rank and the count if they are known.
void join_job(std::optional<int> rank, std::optional<int> rank_count);
bool has_joined_job();

} // namespace reqsan::report
