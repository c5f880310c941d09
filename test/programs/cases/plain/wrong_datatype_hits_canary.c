// A double is received into an int. That reaches the canary, but not the return address.
// expect: canary-clobbered
// build: plain
// ranks: 1
// flags: -fstack-protector-all
// says: canary in read_count had changed. It lies at offset 4 in the recvbuf of a recent MPI_Sendrecv
#include <mpi.h>

static const double sent = 1.1;
static double warm_up;

__attribute__((noinline)) static int read_count(void) {
  int count;
  // @origin
  MPI_Sendrecv(&sent, 1, MPI_DOUBLE, 0, 0, &count, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
  return count;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  MPI_Irecv(&warm_up, 1, MPI_DOUBLE, 0, 1, MPI_COMM_SELF, &request);
  MPI_Send(&sent, 1, MPI_DOUBLE, 0, 1, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  read_count();
  MPI_Finalize();
}
