// The calls of the main thread do not hide the one that never returns.
// expect: hang
// ranks: 1
// only-at: -O2
// options: hang_timeout=1
// says: MPI_Probe from any rank with any tag on a communicator (from MPI_Comm_dup at
#include "steps.h"
#include <pthread.h>

static void *listen_on(void *comm) {
  MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, *(MPI_Comm *)comm, MPI_STATUS_IGNORE); // @origin
  return comm;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  pthread_t thread;
  pthread_create(&thread, NULL, listen_on, &comm);
  for (;;) MPI_Barrier(MPI_COMM_SELF);
}
