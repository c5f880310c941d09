#include "exchange.h"

static MPI_Request pending[16];
static int pending_count;

void exchange_expect(double *values, int count, int peer) {
  // @origin
  MPI_Irecv(values, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &pending[pending_count++]);
}

void exchange_finish(void) {
  MPI_Waitall(pending_count, pending, MPI_STATUSES_IGNORE);
  pending_count = 0;
}
