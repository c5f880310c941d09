// One rank gives up quietly, with status 0.
// expect: exit-without-finalize
// rank: 1
// says: The process exited with status 0 after MPI_Init
// says: #0 main
#include "steps.h"
#include <stdlib.h>

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  if (rank == 1) exit(0);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
