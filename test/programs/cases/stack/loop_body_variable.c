// Each iteration sends a variable of the loop body; the wait follows the loop.
// expect: request-outlives-stack
// object: item
// also-at: -O1
// also-at: -Os
// also-at: -O2 -g0
#include "steps.h"

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  MPI_Request requests[3];
  for (int i = 0; i < 3; ++i) {
    int item = i * i;
    MPI_Isend(&item, 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, &requests[i]); // @origin
  }
  int received;
  for (int i = 0; i < 3; ++i)
    MPI_Recv(&received, 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
