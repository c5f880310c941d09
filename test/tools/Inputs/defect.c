// Valid as C and as C++, and runs as one rank with no launcher.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  {
    int inbox = 0;
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  }
  fputs("the buffer outlived its block\n", stderr);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
