#include "report/job.h"

#include "common/job/launchers.h"
#include "common/support/output.h"
#include "report/reporter.h"

#include <atomic>

namespace reqsan::report {
namespace {

constexpr int kUnknown = -1;

constinit std::atomic<int> rank_in_mpi{kUnknown};
constinit std::atomic<int> ranks_in_mpi{kUnknown};
constinit std::atomic<bool> joined{false};

/// A library that does not understand its launcher takes each rank for a whole job.
void look_for_wrong_launcher() {
  const std::optional<LaunchedSize> size = size_if_launched_with_others();
  if (!size) return;
  say_incomplete(format("the launcher started %d ranks (%s), but each is a job of one rank, so "
                        "nothing between them was run. The launcher is not that of the program's "
                        "MPI: use the mpiexec that belongs to it, or give srun the right --mpi.",
                        size->ranks, size->variable));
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

bool has_joined_job() { return joined; }

} // namespace reqsan::report
