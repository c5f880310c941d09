// With callbacks, a write is undone only if its receive has just finished. That receive must be
// found among many on the same bytes, whichever of them it is.
// expect: request-outlives-stack, dead-frame-write
// ranks: 1
// options: halt_on_error=0 watchpoints=0
// errors: 2
// prints: frames intact
#include "dead_frames.h"

enum { MANY = 100 };

static MPI_Request requests[MANY];

static void deliver(int *live) {
  (void)live;
  send_to_dead(1);
  for (int i = 1; i < MANY; ++i) send_to_dead(0);
  MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
#pragma nounroll
  for (volatile int i = 0; i < MANY; ++i) {
    const int tag = i == MANY - 1;
    leave_receive_behind(tag);
    requests[i] = dead_requests[tag];
  }
  over_dead_frames(deliver);
  MPI_Finalize();
}
