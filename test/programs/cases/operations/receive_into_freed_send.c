// A send's request is freed, and nothing has taken its message when its buffer is received into.
// expect: buffer-overlap
// ranks: 1
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int value, reply;
  MPI_Request requests[2];
  MPI_Isend(&reply, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[0]);
  MPI_Issend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]); // @origin
  MPI_Request_free(&requests[1]);
  MPI_Recv(&value, 1, MPI_INT, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Finalize();
}
