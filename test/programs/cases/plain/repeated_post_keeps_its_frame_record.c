// Only the last of many equal rounds leaves its receive pending.
// expect: request-outlives-stack
// build: plain
// ranks: 1
#include <mpi.h>

static MPI_Request standing;
static volatile int rounds = 200;

__attribute__((noinline)) static void exchange(int is_last) {
  static int outbox[4];
  MPI_Request requests[2];
  int inbox[4];
  MPI_Irecv(inbox, 4, MPI_INT, 0, 2, MPI_COMM_SELF, &requests[0]); // @origin
  if (is_last) return;
  MPI_Isend(outbox, 4, MPI_INT, 0, 2, MPI_COMM_SELF, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  static int command;
  MPI_Init(&argc, &argv);
  MPI_Irecv(&command, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &standing);
  for (int round = 1; round <= rounds; ++round) {
    exchange(round == rounds);
    MPI_Barrier(MPI_COMM_SELF);
  }
  MPI_Abort(MPI_COMM_WORLD, 1);
}
