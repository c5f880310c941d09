// pthread_exit leaves C frames without running any of their code.
// expect: request-outlives-stack
// ranks: 1
// flags: -pthread
// says: died when its thread ended
// says: #0 give_up
#include "steps.h"
#include <pthread.h>

static MPI_Request request;

__attribute__((noinline)) static void give_up(void) { pthread_exit(NULL); }

static void *listen(void *unused) {
  int inbox;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  give_up();
  return unused;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  run_thread_to_its_end(listen, NULL);
  cancel_and_wait(&request);
  MPI_Finalize();
}
