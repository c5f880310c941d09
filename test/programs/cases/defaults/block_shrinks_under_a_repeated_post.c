// After many sound rounds the block is shrunk in place, and the next post has the old count.
// expect: buffer-overflow
// ranks: 1
// prints: round 99
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *inbox = malloc(1000 * sizeof *inbox);
  for (int round = 0; round <= 100; ++round) {
    if (round == 100) inbox = realloc(inbox, 500 * sizeof *inbox);
    MPI_Request request;
    MPI_Irecv(inbox, 1000, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
    MPI_Send(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("round %d\n", round);
    fflush(stdout);
  }
  MPI_Finalize();
}
