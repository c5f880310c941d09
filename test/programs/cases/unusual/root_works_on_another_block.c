// MPI_IN_PLACE frees the root's own block alone.
// expect: buffer-in-flight
// only-at: -O2
// rank: 0
#include "steps.h"

int main(int argc, char **argv) {
  int all[2][4] = {{0}}, mine[4];
  MPI_Request request;
  const int rank = init_and_get_rank(&argc, &argv);
  void *target = rank == 0 ? MPI_IN_PLACE : mine;
  MPI_Iscatter(all[0], 4, MPI_INT, target, 4, MPI_INT, 0, MPI_COMM_WORLD, &request); // @origin
  if (rank == 0) ++all[1][0];
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
