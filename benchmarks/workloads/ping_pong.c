// Two ranks pass a message of as many bytes as the argument says back and forth.
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

struct Rally {
  unsigned char *outbox, *inbox;
  int bytes, trips, rank;
};

static void play(void *state) {
  const struct Rally *rally = state;
  const int peer = 1 - rally->rank;
  for (int turn = 0; turn < 2 * rally->trips; ++turn) {
    MPI_Request request;
    if (turn % 2 == rally->rank)
      MPI_Isend(rally->outbox, rally->bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
    else
      MPI_Irecv(rally->inbox, rally->bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  const int bytes = (int)workload_size();
  struct Rally rally = {allocate(bytes), allocate(bytes), bytes, bytes > 4096 ? 5 : 1000, 0};
  MPI_Comm_rank(MPI_COMM_WORLD, &rally.rank);
  memset(rally.outbox, 1 + rally.rank, bytes);
  time_slices(play, &rally, rally.trips);
  const uint64_t result = rally.inbox[bytes - 1];
  free(rally.outbox);
  free(rally.inbox);
  finish_workload(result);
  return 0;
}
