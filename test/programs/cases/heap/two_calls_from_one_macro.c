// Both operations have the same line, and their blocks have no names. They are two defects.
// expect: request-outlives-heap
// ranks: 1
// options: halt_on_error=0
// errors: 2
// only-at: -O2
#include <mpi.h>
#include <stdlib.h>

#define EXCHANGE(inbox, outbox, requests)                                                          \
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &(requests)[0]);                               \
  MPI_Isend(outbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &(requests)[1])

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *inbox = calloc(1, sizeof(int));
  int *outbox = calloc(1, sizeof(int));
  MPI_Request requests[2];
  MPI_Status statuses[2];
  EXCHANGE(inbox, outbox, requests); // @origin
  free(outbox);
  free(inbox);
  MPI_Waitall(2, requests, statuses);
  MPI_Finalize();
}
