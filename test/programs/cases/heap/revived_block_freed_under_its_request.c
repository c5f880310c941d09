// A block that has taken the place of a freed one is watched like the first.
// expect: request-outlives-heap
// ranks: 1
// only-at: -O1
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  int *volatile inbox = malloc(400);
  const uintptr_t first = (uintptr_t)inbox;
  MPI_Recv_init(inbox, 100, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  free(inbox);
  inbox = malloc(400);
  if ((uintptr_t)inbox != first) abort();
  MPI_Start(&request);
  free(inbox);
  MPI_Abort(MPI_COMM_WORLD, 1);
}
