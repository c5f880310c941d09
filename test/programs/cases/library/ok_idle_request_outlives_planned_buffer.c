// The buffer of an inactive persistent request may go first, although the library's plan names it.
// expect: clean
// ranks: 1
// library: planning_layer.c
// flags: -Wl,--no-as-needed
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *volatile buffer = calloc(8, 1);
  MPI_Request request;
  MPI_Send_init(buffer, 8, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request);
  free(buffer);
  MPI_Request_free(&request);
  MPI_Finalize();
}
