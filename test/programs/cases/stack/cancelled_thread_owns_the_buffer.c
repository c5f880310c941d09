// A thread that never calls MPI lends a variable to the main thread, and is then cancelled.
// expect: request-outlives-stack
// ranks: 1
// flags: -pthread
// says: #0 lend
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static int *lent;
static sem_t is_lent;

static void *lend(void *unused) {
  int slot;
  lent = &slot;
  sem_post(&is_lent);
  pause();
  return unused;
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  sem_init(&is_lent, 0, 0);
  pthread_t worker;
  pthread_create(&worker, NULL, lend, NULL);
  sem_wait(&is_lent);
  MPI_Request request;
  MPI_Irecv(lent, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  pthread_cancel(worker);
  pthread_join(worker, NULL);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
