// Six receives die at different depths, and two more at the same place. Each write is named.
// expect: request-outlives-stack, dead-frame-write
// ranks: 1
// object: inbox
// options: halt_on_error=0
// errors: 16
// prints: frames intact
#include "dead_frames.h"

__attribute__((noinline)) static void leave_at_depth(int depth, int tag) {
  volatile char padding[2000];
  padding[0] = 0;
  depth == 0 ? leave_receive_behind(tag) : leave_at_depth(depth - 1, tag);
  padding[1] = padding[0];
}

static void deliver(int *live) {
  (void)live;
  for (int tag = 7; tag >= 0; --tag) send_to_dead(tag);
  for (int tag = 0; tag < 8; ++tag) MPI_Wait(&dead_requests[tag], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int tag = 0; tag < 6; ++tag) leave_at_depth(tag, tag);
  leave_at_depth(2, 6);
  leave_at_depth(2, 7);
  over_dead_frames(deliver);
  MPI_Finalize();
}
