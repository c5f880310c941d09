// A slow call returns while the watchdog lists what is pending, and the program goes on to complete
// all of it. Each round has a slow call of another length.
// RUN: %reqsan-cc -g %s -o %t
// RUN: %expect-exit 66 env REQSAN_OPTIONS=hang_timeout=0.002:halt_on_error=0 %mpiexec -n 1 %t \
// RUN:   2>/dev/null | FileCheck %s
// CHECK: done
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { kRounds = 100, kPending = 4000 };

static int linger(MPI_Comm comm, int key, void *microseconds, void *extra) {
  (void)comm, (void)key, (void)extra;
  return usleep(*(const unsigned *)microseconds);
}

int main(int argc, char **argv) {
  static int cells[kPending];
  static MPI_Request requests[kPending];
  int key;
  MPI_Init(&argc, &argv);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, linger, &key, NULL);
  for (unsigned round = 0; round < kRounds; ++round) {
    unsigned microseconds = 4000 + 40 * round;
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    MPI_Comm_set_attr(copy, key, &microseconds);
    for (int i = 0; i < kPending; ++i)
      MPI_Isend(&cells[i], 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &requests[i]);
    MPI_Comm_free(&copy);
    MPI_Waitall(kPending, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Finalize();
  puts("done");
}
