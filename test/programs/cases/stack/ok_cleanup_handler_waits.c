// A cleanup handler completes the receive after pthread_exit, while the frame still stands.
// expect: clean
// ranks: 1
// flags: -pthread
#include "steps.h"
#include <pthread.h>

static void withdraw(void *request) {
  MPI_Cancel(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void *listen(void *unused) {
  int inbox;
  MPI_Request request;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  pthread_cleanup_push(withdraw, &request);
  pthread_exit(NULL);
  pthread_cleanup_pop(0);
  return unused;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_SERIALIZED);
  for (int i = 0; i < 20; ++i) run_thread_to_its_end(listen, NULL);
  MPI_Finalize();
}
