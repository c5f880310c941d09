// Sends to MPI_PROC_NULL take no request object of the library's, so far more may be open than it
// has.
// expect: clean
// leaves-unchecked: the sends share one handle, and outnumber the proxies
// ranks: 1
#include <mpi.h>

enum { SENDS = 300000 };
static MPI_Request requests[SENDS];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int edge = 1;
  for (int i = 0; i < SENDS; ++i)
    MPI_Isend(&edge, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[i]);
  for (int i = 0; i < SENDS; ++i) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  MPI_Finalize();
}
