// The freed block's address is handed out again, but that block too is freed before the start.
// expect: dead-buffer-posted
// ranks: 1
// only-at: -O1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  int *volatile inbox = malloc(400);
  MPI_Recv_init(inbox, 100, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  free(inbox);
  inbox = malloc(400);
  free(inbox);
  MPI_Start(&request);
  MPI_Abort(MPI_COMM_WORLD, 1);
}
