// Both ranks wait for a message that neither sends.
// expect: hang
// options: hang_timeout=1
// errors: 2
// only-at: -O2
// says: It waits for MPI_Irecv from rank 1 with tag 0 on MPI_COMM_WORLD.
// says: It waits for MPI_Irecv from rank 0 with tag 0 on MPI_COMM_WORLD.
#include "steps.h"

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int incoming;
  MPI_Request request;
  MPI_Irecv(&incoming, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request); // @origin
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}
