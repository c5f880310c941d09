// After the send, a loop runs off the start of its variable-length array.
// expect: canary-clobbered
// ranks: 1
// object: row
// says: The guard bytes before 'row' (12 bytes,
// says: had changed when it died. At offset -4 they hold 01 02 03 04.
// says: Last operation: MPI_Isend(
#include <mpi.h>

static volatile int first = -1;

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int inbox[3];
  {
    int row[argc + 2];
    MPI_Request request;
    for (int i = 0; i < 3; ++i) row[i] = i;
    MPI_Isend(row, 3, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
    MPI_Recv(inbox, 3, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = first; i < 3; ++i) ((volatile int *)row)[i] = 0x04030201;
  }
  MPI_Finalize();
}
