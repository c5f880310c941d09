// The second call puts the same return address in the same place. Only its callers differ.
// expect: request-outlives-stack
// build: plain
// ranks: 1
// errors: 1
#include <mpi.h>

static MPI_Request requests[2];
static volatile int posted;

__attribute__((noinline)) static void notify(void) {
  const int note = 1;
  MPI_Isend(&note, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[posted]); // @origin
  if (posted == 1) MPI_Abort(MPI_COMM_WORLD, 1);
}

__attribute__((noinline)) static void step(void) {
  notify();
  ++posted;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  step();
  step();
  MPI_Finalize();
}
