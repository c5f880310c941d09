// The request that is left behind is no report of its own.
// expect: exit-without-finalize
// ranks: 1
// only-at: -O2
// says: The main program returned 3 after MPI_Init
#include <mpi.h>

static int inbox;
static MPI_Request request;

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  return 3;
}
