// A persistent receive is set up on a local, and started after its function has returned.
// expect: dead-buffer-posted
// build: plain
// ranks: 1
#include <mpi.h>

static MPI_Request request;

__attribute__((noinline)) static void set_up(void) {
  int halo[2];
  MPI_Recv_init(halo, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  set_up();
  MPI_Start(&request);
  MPI_Abort(MPI_COMM_WORLD, 1);
}
