// A dead buffer must not cost each later call the system calls for a watchpoint.
// REQUIRES: watchpoints
// RUN: %reqsan-cc -g -O1 -I%S/../cases/support %s -o %t -ldl
// RUN: %expect-exit 66 env REQSAN_OPTIONS=halt_on_error=0 %mpiexec -n 1 %t | FileCheck %s
#define _GNU_SOURCE
#include "dead_frames.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

static long watchpoints_opened;

long syscall(long number, ...) {
  long arguments[6];
  va_list list;
  va_start(list, number);
  for (int i = 0; i < 6; ++i) arguments[i] = va_arg(list, long);
  va_end(list);
  if (number == SYS_perf_event_open) ++watchpoints_opened;
  long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return next(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
              arguments[5]);
}

static void make_calls(int *live) {
  (void)live;
  const double start = MPI_Wtime();
  for (int i = 0; i < 20000; ++i) MPI_Barrier(MPI_COMM_SELF);
  // The runtime's clock may be one tick of 10 ms behind.
  const long milliseconds = (long)((MPI_Wtime() - start) * 1000) + 11;
  // CHECK: in the burst: yes
  printf("in the burst: %s\n", watchpoints_opened >= 256 ? "yes" : "no");
  // CHECK: rationed: yes
  printf("rationed: %s\n", watchpoints_opened <= 256 + milliseconds ? "yes" : "no");

  const long before = watchpoints_opened;
  usleep(50000);
  MPI_Cancel(&dead_requests[0]);
  // CHECK: after a pause: 1
  printf("after a pause: %ld\n", watchpoints_opened - before);
  MPI_Wait(&dead_requests[0], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  leave_receive_behind(0);
  over_dead_frames(make_calls);
  MPI_Finalize();
}
