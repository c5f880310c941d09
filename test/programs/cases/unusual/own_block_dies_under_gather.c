// On one rank, the root's own block is the whole buffer. A run of this size shows the defect too.
// expect: request-outlives-heap
// only-at: -O2
// ranks: 1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Request request;
  MPI_Init(&argc, &argv);
  int *all = calloc(4, sizeof *all);
  MPI_Igather(MPI_IN_PLACE, 0, MPI_INT, all, 4, MPI_INT, 0, MPI_COMM_WORLD, &request); // @origin
  free(all);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
