// The exchange of one int, with as many other receives pending as the argument says. Those need a
// second rank: MPICH keeps all receives of one-rank communicators in a list, and searches that.
#include "one_int.h"

#include <stdlib.h>

enum { EXCHANGES_PER_SLICE = 5000 };

static void exchange(void *checksum) {
  *(uint64_t *)checksum += exchange_ints(EXCHANGES_PER_SLICE, MPI_COMM_SELF);
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  const int others = (int)workload_size();
  int *inboxes = allocate((others + 1) * sizeof *inboxes);
  MPI_Request *requests = allocate((others + 1) * sizeof(MPI_Request));
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm aside;
  MPI_Comm_dup(MPI_COMM_WORLD, &aside);
  for (int i = 0; i < others; ++i)
    MPI_Irecv(&inboxes[i], 1, MPI_INT, 1 - rank, 1, aside, &requests[i]);

  uint64_t checksum = 0;
  time_slices(exchange, &checksum, EXCHANGES_PER_SLICE);

  for (int i = 0; i < others; ++i) {
    MPI_Send(&i, 1, MPI_INT, 1 - rank, 1, aside);
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    checksum = mix(checksum, inboxes[i]);
  }
  MPI_Comm_free(&aside);
  free(requests);
  free(inboxes);
  finish_workload(checksum);
  return 0;
}
