// With halting off, the code is 66 however the process ends, but a forked child keeps its own.
// RUN: %reqsan-cc -g %s -o %t
// RUN: %expect-exit 66 env REQSAN_OPTIONS=halt_on_error=0 %mpiexec -n 1 %t | FileCheck %s --check-prefixes=CHECK,HANDLER
// RUN: %expect-exit 66 env REQSAN_OPTIONS=halt_on_error=0 %mpiexec -n 1 %t abruptly | FileCheck %s
// CHECK: child exited with 3
// HANDLER: handler ran
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void say_goodbye(void) { puts("handler ran"); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  {
    int inbox;
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  }
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  int status = 0;
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 50000000
  if (fork() == 0) _exit(3); // this library's exit handler would cut the parent off its launcher
#else
  if (fork() == 0) exit(3);
#endif
  wait(&status);
  printf("child exited with %d\n", WEXITSTATUS(status));
  fflush(stdout);
  atexit(say_goodbye);
  if (argc > 1) _exit(0);
}
