// With MPI_IN_PLACE, an allgather sends from the rank's own block.
// expect: buffer-in-flight
// only-at: -O2
// rank: 1
#include "steps.h"

int main(int argc, char **argv) {
  int all[2][4] = {{0}};
  MPI_Request request;
  const int rank = init_and_get_rank(&argc, &argv);
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_INT, all[0], 4, MPI_INT, MPI_COMM_WORLD, &request); // @origin
  if (rank == 1) ++all[1][0];
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
