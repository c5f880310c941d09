// The message is what the live frame holds already, so only a watchpoint can see it come.
// REQUIRES: watchpoints
// RUN: %reqsan-cc -g -O1 -I%S/../cases/support %s -o %t
// RUN: %expect-exit 66 env REQSAN_OPTIONS=halt_on_error=0 %mpiexec -n 1 %t 2>&1 | FileCheck %s
// RUN: %expect-exit 66 env REQSAN_OPTIONS=halt_on_error=0:watchpoints=0 %mpiexec -n 1 %t 2>&1 | not grep dead-frame-write
#include "dead_frames.h"

// CHECK: ERROR: ReqSan: dead-frame-write
// CHECK-NEXT: 'inbox' {{.*}} wrote to it during MPI_Send. That hit the live frame of over_dead_frames
// CHECK: It was written here:
// CHECK-NEXT: #0 {{.*mem(cpy|move)|.*lib}}
static void deliver(int *live) {
  static int message[DEAD_INTS];
  for (int i = 0; i < DEAD_INTS; ++i) message[i] = live[0];
  // CHECK: deliver {{.*}}.c:[[@LINE+1]]
  MPI_Send(message, DEAD_INTS, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&dead_requests[0], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  leave_receive_behind(0);
  over_dead_frames(deliver);
  MPI_Finalize();
}
