// One defect in a loop leaves many receives on the same bytes, and another defect one more. Each
// write is undone and each defect is named once, long after the calls have used up their watchpoints.
// expect: request-outlives-stack, dead-frame-write
// ranks: 1
// object: inbox
// options: halt_on_error=0
// errors: 4
// prints: frames intact
#include "dead_frames.h"

enum { MANY = 500 };

static MPI_Request requests[MANY];

static void deliver(int *live) {
  (void)live;
  for (int i = 0; i < 2000; ++i) MPI_Barrier(MPI_COMM_SELF);
  for (int i = 0; i < MANY; ++i) {
    send_to_dead(0);
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    if (i == MANY / 2) send_to_dead(1);
  }
  MPI_Wait(&dead_requests[1], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
#pragma nounroll
  for (int i = 0; i < MANY; ++i) {
    leave_receive_behind(0);
    requests[i] = dead_requests[0];
  }
  leave_receive_behind(1);
  over_dead_frames(deliver);
  MPI_Finalize();
}
