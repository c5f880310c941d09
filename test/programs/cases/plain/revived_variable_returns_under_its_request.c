// A function is called again and reuses its cached request, which is no defect. The third call
// returns without waiting.
// expect: request-outlives-stack
// build: plain
// ranks: 1
// prints: two rounds are over
#include <mpi.h>
#include <stdio.h>

static MPI_Request plan = MPI_REQUEST_NULL;

__attribute__((noinline)) static void exchange(int waits) {
  int inbox[4];
  if (plan == MPI_REQUEST_NULL)
    MPI_Recv_init(inbox, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &plan); // @origin
  MPI_Start(&plan);
  if (!waits) return;
  MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&plan, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  exchange(argc);
  exchange(argc);
  puts("two rounds are over");
  fflush(stdout);
  exchange(argc - 1);
  MPI_Barrier(MPI_COMM_SELF);
  MPI_Abort(MPI_COMM_WORLD, 1);
}
