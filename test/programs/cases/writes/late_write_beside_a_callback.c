// A program with callbacks could have written the bytes itself, but the receive has just finished.
// expect: request-outlives-stack, dead-frame-write
// ranks: 1
// options: halt_on_error=0 watchpoints=0
// prints: frames intact
#include "dead_frames.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  leave_receive_behind(0);
  over_dead_frames(deliver_first);
  MPI_Finalize();
}
