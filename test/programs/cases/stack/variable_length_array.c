// A variable-length array ends with its block while a reduction still writes to it.
// expect: request-outlives-stack
// object: totals
// also-at: -Os
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int parts[8];
  MPI_Request request;
  {
    int totals[argc + 1];
    MPI_Iallreduce(parts, totals, argc + 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request); // @origin
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
