// The same call, with the same buffer and count, is at last made on a larger communicator.
// expect: buffer-overflow
#include "steps.h"

enum { kRounds = 100 };

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int ranks[1];
  for (volatile int round = 1; round <= kRounds; ++round) {
    MPI_Comm comm = round < kRounds ? MPI_COMM_SELF : MPI_COMM_WORLD;
    MPI_Allgather(&rank, 1, MPI_INT, ranks, 1, MPI_INT, comm); // @origin
  }
  MPI_Finalize();
}
