// More sends are freed than the library has requests, and their communicator is then disconnected.
// expect: clean
// ranks: 1
// only-at: -O2
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  int wrong = 0;
  for (int i = 0; i < 300000; ++i) {
    int outgoing = i, incoming;
    MPI_Request request;
    MPI_Issend(&outgoing, 1, MPI_INT, 0, 0, comm, &request);
    MPI_Request_free(&request);
    MPI_Recv(&incoming, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    wrong |= incoming != i || request != MPI_REQUEST_NULL;
  }
  static int last, incoming;
  MPI_Request request;
  MPI_Issend(&last, 1, MPI_INT, 0, 0, comm, &request);
  MPI_Request_free(&request);
  MPI_Recv(&incoming, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
  MPI_Comm_disconnect(&comm);
  MPI_Finalize();
  return wrong;
}
