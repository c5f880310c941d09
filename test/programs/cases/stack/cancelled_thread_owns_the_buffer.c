// A thread that never calls MPI gives a variable to the main thread, and is then cancelled.
// expect: request-outlives-stack
// ranks: 1
// flags: -pthread
// says: #0 share
#include "steps.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static int *shared;
static sem_t is_shared;

static void *share(void *unused) {
  int slot;
  shared = &slot;
  sem_post(&is_shared);
  pause();
  return unused;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_FUNNELED);
  sem_init(&is_shared, 0, 0);
  pthread_t worker;
  pthread_create(&worker, NULL, share, NULL);
  sem_wait(&is_shared);
  MPI_Request request;
  MPI_Irecv(shared, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  pthread_cancel(worker);
  pthread_join(worker, NULL);
  cancel_and_wait(&request);
  MPI_Finalize();
}
