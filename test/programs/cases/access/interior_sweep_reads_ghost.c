// The sweep that overlaps the exchange goes one cell too far and reads a ghost cell before the wait.
// expect: buffer-in-flight
// flags: --reqsan-accesses
#include "steps.h"
#include <stdlib.h>

enum { CELLS = 100, RIGHTWARD = 0, LEFTWARD = 1 };

static void smooth(const double *old, double *next, int first, int last) {
  for (int i = first; i <= last; ++i) next[i] = (old[i - 1] + old[i] + old[i + 1]) / 3;
}

static void step(double *old, double *next, int peer) {
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Irecv(&old[0], 1, MPI_DOUBLE, peer, RIGHTWARD, MPI_COMM_WORLD, &requests[0]);
  // @origin
  MPI_Irecv(&old[CELLS + 1], 1, MPI_DOUBLE, peer, LEFTWARD, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(&old[CELLS], 1, MPI_DOUBLE, peer, RIGHTWARD, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(&old[1], 1, MPI_DOUBLE, peer, LEFTWARD, MPI_COMM_WORLD, &requests[3]);
  smooth(old, next, 2, CELLS);
  MPI_Waitall(4, requests, statuses);
  smooth(old, next, 1, 1);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  double *even = calloc(CELLS + 2, sizeof *even), *odd = calloc(CELLS + 2, sizeof *odd);
  for (int i = 1; i <= CELLS; ++i) even[i] = rank;
  step(even, odd, 1 - rank);
  step(odd, even, 1 - rank);
  free(even);
  free(odd);
  MPI_Finalize();
}
