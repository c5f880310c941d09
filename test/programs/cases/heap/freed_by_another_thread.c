// A thread that never calls MPI frees the block of the main thread's receive.
// expect: request-outlives-heap
// ranks: 1
// flags: -pthread -fno-optimize-sibling-calls
// says: #0 tidy_up
#include "steps.h"
#include <stdlib.h>

static void *tidy_up(void *block) {
  free(block);
  return NULL;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_FUNNELED);
  int *inbox = malloc(100 * sizeof *inbox);
  MPI_Request request;
  MPI_Irecv(inbox + 99, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  run_thread_to_its_end(tidy_up, inbox);
  cancel_and_wait(&request);
  MPI_Finalize();
}
