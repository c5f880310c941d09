// A synchronous send's request is freed and its frame returns before any receive is posted.
// expect: request-outlives-stack
// object: note
// rank: 0
// errors: 1
#include "steps.h"

static void fire_and_forget(int peer) {
  int note = 1;
  MPI_Request request;
  MPI_Issend(&note, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &request); // @origin
  MPI_Request_free(&request);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int note;
  if (rank == 0) fire_and_forget(1);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(&note, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
