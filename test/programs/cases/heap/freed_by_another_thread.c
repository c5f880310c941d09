// A thread that never calls MPI frees the block of the main thread's receive.
// expect: request-outlives-heap
// ranks: 1
// flags: -pthread -fno-optimize-sibling-calls
// says: #0 tidy_up
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>

static void *tidy_up(void *block) {
  free(block);
  return NULL;
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int *inbox = malloc(100 * sizeof *inbox);
  MPI_Request request;
  MPI_Irecv(inbox + 99, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  pthread_t worker;
  pthread_create(&worker, NULL, tidy_up, inbox);
  pthread_join(worker, NULL);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
