#include "mpi/quiet_errors.h"

#include "core/tally.h"
#include "mpi/call.h"
#include "os/next_symbol.h"

namespace reqsan::mpi {
namespace {

constinit std::atomic<Word> latest_valid{0};

} // namespace

// An error that belongs to no communicator goes to the world's handler, or since MPI 4 to self's.
QuietErrors::QuietErrors()
    : swaps_{{{MPI_COMM_WORLD, MPI_ERRHANDLER_NULL}, {MPI_COMM_SELF, MPI_ERRHANDLER_NULL}}} {
  if (core::calls_may_overlap) return;
  for (Swap &swap : swaps_) {
    REQSAN_NEXT(PMPI_Comm_get_errhandler)(swap.comm, &swap.handler);
    REQSAN_NEXT(PMPI_Comm_set_errhandler)(swap.comm, MPI_ERRORS_RETURN);
  }
}

QuietErrors::~QuietErrors() {
  for (Swap &swap : swaps_) {
    if (swap.handler == MPI_ERRHANDLER_NULL) continue;
    REQSAN_NEXT(PMPI_Comm_set_errhandler)(swap.comm, swap.handler);
    REQSAN_NEXT(PMPI_Errhandler_free)(&swap.handler);
  }
}

bool is_valid(MPI_Comm comm) {
  if (comm == MPI_COMM_NULL) return false;
  if (comm == MPI_COMM_WORLD ||
      (to_word(comm) != 0 && to_word(comm) == latest_valid.load(std::memory_order_relaxed)))
    return true;
  const QuietErrors quiet;
  int size = 0;
  if (REQSAN_NEXT(PMPI_Comm_size)(comm, &size) != MPI_SUCCESS) return false;
  latest_valid.store(to_word(comm), std::memory_order_relaxed);
  return true;
}

void forget_valid_communicator() { latest_valid.store(0, std::memory_order_relaxed); }

} // namespace reqsan::mpi
