// A call through a null pointer still shows its caller.
// expect: crash
// ranks: 1
// only-at: -O2
// says: a jump to address 0x0
// says: It happened here:
// says: There are 96 more pending operations.
#include <mpi.h>

static void (*volatile missing)(void);

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int inbox[100];
  MPI_Request requests[100];
  for (int i = 0; i < 100; ++i)
    MPI_Irecv(&inbox[i], 1, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]); // @origin
  missing();
  MPI_Waitall(100, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
