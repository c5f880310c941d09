// Annotated operations may overlap, be changed, be empty, be completed by another thread or twice,
// and be pending at the end.
// expect: clean
// ranks: 1
// flags: -pthread
#include "steps.h"
#include <pthread.h>
#include <reqsan/reqsan.h>
#include <stdlib.h>

static void *finish(void *token) {
  reqsan_complete(token);
  return NULL;
}

static void *work(void *unused) {
  for (int round = 0; round < 200; ++round) {
    int local[4] = {0};
    int *block = malloc(sizeof local);
    reqsan_post(local, local, sizeof local, REQSAN_READS, "send");
    reqsan_post(local, local, sizeof local, REQSAN_WRITES, NULL);
    reqsan_post(local, block, sizeof local, REQSAN_WRITES, "receive");
    reqsan_post(NULL, local, 0, REQSAN_WRITES, "empty");
    reqsan_post(NULL, NULL, 8, REQSAN_WRITES, "nowhere");
    local[1] = round;
    run_thread_to_its_end(finish, local);
    free(block);
    reqsan_complete(local);
  }
  return NULL;
}

int main(int argc, char **argv) {
  static int log[4];
  reqsan_post(log, log, sizeof log, REQSAN_WRITES, "logger");
  init_at_level(&argc, &argv, MPI_THREAD_FUNNELED);
  MPI_Sendrecv(log, 1, MPI_INT, 0, 0, log + 1, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  work(NULL);
  pthread_join(worker, NULL);
  MPI_Finalize();
}
