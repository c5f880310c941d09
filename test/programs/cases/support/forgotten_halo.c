// A whole program but for exchange.c, to which it gives a local array that then dies.
#include "exchange.h"
#include "steps.h"

static void begin_halo(int peer) {
  double ghost[2];
  exchange_expect(ghost, 2, peer);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  double edge[2] = {0};
  begin_halo(1 - rank);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Send(edge, 2, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
  exchange_finish();
  MPI_Finalize();
}
