// A defect that needs no pass. Runs as one rank with no launcher.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  int *inbox = malloc(sizeof *inbox);
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  free(inbox);
  fputs("the free went unnoticed\n", stderr);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
