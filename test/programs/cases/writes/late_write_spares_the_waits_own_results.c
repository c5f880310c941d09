// The message lands on the very request and status of the wait that lets it in.
// expect: request-outlives-stack, dead-frame-write
// ranks: 2
// rank: 0
// options: halt_on_error=0
// prints: status is right
// prints: frames intact
#include "dead_frames.h"
#include "steps.h"

#include <stdlib.h>

static void wait_on_top(int *live) {
  struct Locals {
    MPI_Request request;
    MPI_Status status;
  } *locals = (struct Locals *)((long)inside_dead_inbox(live, 0) / 8 * 8);
  locals->request = dead_requests[0];
  MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  MPI_Wait(&locals->request, &locals->status);
  if (locals->request == MPI_REQUEST_NULL && locals->status.MPI_SOURCE == 1)
    puts("status is right");
  for (size_t i = 0; i < sizeof *locals / sizeof(int); ++i) ((int *)locals)[i] = FILLER;
}

__attribute__((noinline)) static void listen_to_peer(void) {
  int inbox[DEAD_INTS];
  MPI_Irecv(inbox, DEAD_INTS, MPI_INT, 1, 0, MPI_COMM_WORLD, &dead_requests[0]); // @origin
  dead_inboxes[0] = inbox;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  if (rank == 0) {
    listen_to_peer();
    over_dead_frames(wait_on_top);
  } else {
    static const int message[DEAD_INTS];
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(message, DEAD_INTS, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
