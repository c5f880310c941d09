// With halting off, the freed block of a persistent receive is still there for its message.
// expect: dead-buffer-posted
// ranks: 1
// options: halt_on_error=0
// prints: ran to the end
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 1 << 26 }; // so large that freeing it unmaps it

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *inbox = malloc(BYTES);
  MPI_Request request;
  MPI_Recv_init(inbox + BYTES / 2, 3, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request); // @origin
  free(inbox);
  for (int round = 0; round < 2; ++round) {
    MPI_Start(&request);
    MPI_Send("hi", 3, MPI_CHAR, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  puts("ran to the end");
}
