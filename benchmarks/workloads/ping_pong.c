// Two ranks pass a message of as many bytes as the argument says back and forth. A single rank,
// which is what callgrind can count, makes one rank's calls of each trip to itself.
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

static void play_alone(void *state) {
  const struct Rally *rally = state;
  for (int trip = 0; trip < rally->trips; ++trip) {
    MPI_Request send, receive;
    MPI_Irecv(rally->inbox, rally->bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &receive);
    MPI_Isend(rally->outbox, rally->bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &send);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  const int bytes = (int)workload_size();
  struct Rally rally = {allocate(bytes), allocate(bytes), bytes, bytes > 4096 ? 64 : 1000, 0};
  MPI_Comm_rank(MPI_COMM_WORLD, &rally.rank);
  memset(rally.outbox, 1 + rally.rank, bytes);
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  time_slices(ranks > 1 ? play : play_alone, &rally, 2L * rally.trips); // a rank's operations
  const uint64_t result = rally.inbox[bytes - 1];
  free(rally.outbox);
  free(rally.inbox);
  finish_workload(result);
  return 0;
}
