// One element of a large send changes where no sample lies, once, and after many sound sends.
// expect: buffer-in-flight
// ranks: 1
// options: checksum=all
#include <mpi.h>

enum { LARGE = 1 << 18 };
static int values[LARGE], inbox[LARGE];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int round = 0; round <= 50; ++round) {
    MPI_Request request;
    MPI_Isend(values, LARGE, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
    if (round == 50) ++values[1000];
    MPI_Recv(inbox, LARGE, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
