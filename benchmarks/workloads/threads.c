// The exchange of one int from four threads, each on its own communicator.
#include "one_int.h"

#include <pthread.h>

enum { THREADS = 4, EXCHANGES_PER_THREAD = 5000 };

struct Worker {
  pthread_t thread;
  MPI_Comm comm;
  uint64_t checksum;
};

static void *work(void *state) {
  struct Worker *worker = state;
  worker->checksum += exchange_ints(EXCHANGES_PER_THREAD, worker->comm);
  return NULL;
}

static void exchange(void *state) {
  struct Worker *workers = state;
  for (int i = 0; i < THREADS; ++i) pthread_create(&workers[i].thread, NULL, work, &workers[i]);
  for (int i = 0; i < THREADS; ++i) pthread_join(workers[i].thread, NULL);
}

int main(int argc, char **argv) {
  start_threaded_workload(&argc, &argv);
  struct Worker workers[THREADS] = {0};
  for (int i = 0; i < THREADS; ++i) MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].comm);
  time_slices(exchange, workers, (long)THREADS * EXCHANGES_PER_THREAD);
  uint64_t checksum = 0;
  for (int i = 0; i < THREADS; ++i) {
    checksum = mix(checksum, workers[i].checksum);
    MPI_Comm_free(&workers[i].comm);
  }
  finish_workload(checksum);
  return 0;
}
