// One rank of four dereferences null; its report lists the receive that was pending.
// expect: crash
// ranks: 4
// rank: 2
// only-at: -O2
// says: a write to address 0x0, as through a null pointer.
// never-says: in the library
#include "steps.h"

static int *volatile missing;

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int left;
  MPI_Request request;
  MPI_Irecv(&left, 1, MPI_INT, (rank + 3) % 4, 0, MPI_COMM_WORLD, &request); // @origin
  if (rank == 2) *missing = 1;
  MPI_Send(&rank, 1, MPI_INT, (rank + 1) % 4, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD); // Open MPI 4's mpiexec may hang if it kills a rank in MPI_Finalize
  MPI_Finalize();
}
