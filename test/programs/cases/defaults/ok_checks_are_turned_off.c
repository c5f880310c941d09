// Both defects go unreported when the user has turned their checks off.
// expect: clean
// ranks: 1
// options: heap_bounds=0:checksum=off
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *outbox = calloc(100, sizeof *outbox), *inbox = calloc(100, sizeof *inbox);
  MPI_Request request;
  MPI_Isend(outbox, 100, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  ++outbox[0];
  MPI_Recv(inbox, 200, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
