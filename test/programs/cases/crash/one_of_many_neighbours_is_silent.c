// Rank 1 has gone on to MPI_Finalize, where MPI_Abort is of no more use.
// expect: hang
// options: hang_timeout=0.5
// only-at: -O2
// says: source=1, tag=20, comm=MPI_COMM_WORLD),
// never-says: Invalid communicator
#include "steps.h"

enum { kNeighbours = 26 };

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int halo[kNeighbours];
  MPI_Request requests[kNeighbours];
  MPI_Status statuses[kNeighbours];
  for (int tag = 0; tag < kNeighbours; ++tag) {
    if (rank == 0) MPI_Irecv(&halo[tag], 1, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[tag]);
    if (rank == 1 && tag != 20) MPI_Send(&rank, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
  }
  if (rank == 0) MPI_Waitall(kNeighbours, requests, statuses);
  MPI_Finalize();
}
