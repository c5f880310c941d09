// MPI_Waitany completes one of two receives; the other still points into the frame.
// expect: request-outlives-stack
// object: second
// never-says: 'first'
#include <mpi.h>

static int first_answer(int peer, MPI_Request requests[2]) {
  int first, second, index, outgoing = 1;
  MPI_Irecv(&first, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&second, 1, MPI_INT, peer, 1, MPI_COMM_WORLD, &requests[1]); // @origin
  MPI_Send(&outgoing, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
  MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  return first;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request requests[2];
  first_answer(1 - rank, requests);
  MPI_Cancel(&requests[1]);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Finalize();
}
