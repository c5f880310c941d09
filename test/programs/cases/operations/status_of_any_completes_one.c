// The inquiry finds the first receive over, but the second goes on.
// expect: request-outlives-heap
// ranks: 1
// needs: mpi41
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *first = malloc(sizeof *first);
  int *second = malloc(sizeof *second);
  MPI_Request requests[2];
  MPI_Irecv(first, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(second, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, &requests[1]); // @origin
  MPI_Send(&argc, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
  for (int index, over = 0; !over;)
    MPI_Request_get_status_any(2, requests, &index, &over, MPI_STATUS_IGNORE);
  free(first);
  free(second);
  MPI_Finalize();
}
