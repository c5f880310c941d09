// The last ghost row of a global grid is one row too far, and a helper posts it.
// expect: buffer-overflow
// ranks: 1
// object: grid
// says: MPI_Irecv may write 64 bytes at offset 96 of 'grid' (128 bytes,
// says: which is 32 bytes past its end.
#include "steps.h"

static double grid[4][4];

static void expect_rows(double *first, int rows, MPI_Request *request) {
  MPI_Irecv(first, 4 * rows, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, request); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  expect_rows(grid[3], 2, &request);
  cancel_and_wait(&request);
  MPI_Finalize();
}
