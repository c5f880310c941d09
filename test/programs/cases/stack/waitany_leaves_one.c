// MPI_Waitany completes one of two receives; the other still points into the frame.
// expect: request-outlives-stack
// object: second
// never-says: 'first'
#include "steps.h"

static int first_answer(int peer, MPI_Request requests[2]) {
  int first, second, index, outgoing = 1;
  MPI_Irecv(&first, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&second, 1, MPI_INT, peer, 1, MPI_COMM_WORLD, &requests[1]); // @origin
  MPI_Send(&outgoing, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  return first;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  MPI_Request requests[2];
  first_answer(1 - rank, requests);
  cancel_and_wait(&requests[1]);
  MPI_Finalize();
}
