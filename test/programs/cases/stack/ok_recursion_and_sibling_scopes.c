// Outer frames keep receives pending while inner frames and neighbouring blocks end.
// expect: clean
// also-at: -Os
// also-at: -O2 -g0
#include "steps.h"

static int descend(int depth, int peer) {
  if (depth == 0) return 0;
  int incoming;
  MPI_Request request;
  MPI_Irecv(&incoming, 1, MPI_INT, peer, depth, MPI_COMM_WORLD, &request);
  int below = descend(depth - 1, peer);
  {
    int outgoing[2] = {depth, 0};
    MPI_Send(outgoing, 1, MPI_INT, peer, depth, MPI_COMM_WORLD);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return below + incoming;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int sum = descend(200, 1 - rank);
  MPI_Finalize();
  return sum != 200 * 201 / 2;
}
