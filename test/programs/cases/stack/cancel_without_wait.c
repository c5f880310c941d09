// MPI_Cancel only marks a receive. It is pending until it is waited for.
// expect: request-outlives-stack
// ranks: 1
// object: inbox
#include <mpi.h>

static void withdraw(MPI_Request *request) {
  int inbox;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, request); // @origin
  MPI_Cancel(request);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  withdraw(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
