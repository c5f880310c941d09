#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static void listen_for_header(MPI_Request *request) {
  int header[4];
  MPI_Irecv(&header[1], 3, MPI_INT, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, request);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc > 1 && chdir(argv[1]) != 0) return 1;
  MPI_Request request;
  puts("before");
  listen_for_header(&request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  puts("after");
}
