// Every send of a loop stores its handle in the same variable, so the wait completes only the last
// one.
// expect: request-outlives-stack
// object: packed
#include "steps.h"

enum { FIELDS = 3, EDGE = 12 };

static double field[FIELDS][EDGE][EDGE], ghost[FIELDS][EDGE];

static void exchange_edges(int peer) {
  double packed[FIELDS][EDGE];
  MPI_Request receives[FIELDS], send;
  MPI_Status statuses[FIELDS];
  for (int f = 0; f < FIELDS; ++f)
    MPI_Irecv(ghost[f], EDGE, MPI_DOUBLE, peer, f, MPI_COMM_WORLD, &receives[f]);
  for (int f = 0; f < FIELDS; ++f) {
    for (int row = 0; row < EDGE; ++row) packed[f][row] = field[f][row][EDGE - 1];
    MPI_Isend(packed[f], EDGE, MPI_DOUBLE, peer, f, MPI_COMM_WORLD, &send); // @origin
  }
  MPI_Waitall(FIELDS, receives, statuses);
  MPI_Wait(&send, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  for (int f = 0; f < FIELDS; ++f)
    for (int row = 0; row < EDGE; ++row) field[f][row][EDGE - 1] = rank + f;
  exchange_edges(1 - rank);
  MPI_Finalize();
}
