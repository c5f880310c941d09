// Both ranks hang on one line, because rank 1 expects another tag.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank = 0;
  int inbox = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(&inbox, 1, MPI_INT, 1 - rank, rank == 0 ? 1 : 77, MPI_COMM_WORLD, &requests[0]);
  MPI_Issend(&rank, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  return MPI_Finalize();
}
