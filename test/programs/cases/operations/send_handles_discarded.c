// A worker reports each finished round and drops the handle, since it has no use for the outcome.
// The messages arrive and the buffer is constant, but the sends are never completed or freed.
// expect: request-leak
// rank: 1
#include "steps.h"

enum { ROUNDS = 5, PROGRESS = 2 };

static void report_progress(void) {
  static const int one_more = 1;
  MPI_Request unused;
  MPI_Isend(&one_more, 1, MPI_INT, 0, PROGRESS, MPI_COMM_WORLD, &unused); // @origin
}

static int collect_progress(void) {
  int finished = 0;
  while (finished < ROUNDS) {
    int more;
    MPI_Recv(&more, 1, MPI_INT, MPI_ANY_SOURCE, PROGRESS, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    finished += more;
  }
  return finished;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  if (rank == 0)
    collect_progress();
  else
    for (int round = 0; round < ROUNDS; ++round) report_progress();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
