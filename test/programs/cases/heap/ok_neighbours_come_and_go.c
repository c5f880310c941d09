// Threads allocate and free all around blocks with operations pending, with every block tracked.
// expect: clean
// ranks: 1
// flags: -pthread
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>

enum { PENDING = 40, ROUNDS = 200 };

static void *churn(void *unused) {
  for (int i = 0; i < 100 * ROUNDS; ++i) {
    void *volatile block = calloc(1 + i % 70, 8);
    free(realloc(block, 1 + i % 900));
  }
  return unused;
}

int main(int argc, char **argv) {
  int provided, wrong = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  pthread_t worker;
  pthread_create(&worker, NULL, churn, NULL);
  for (int round = 0; round < ROUNDS; ++round) {
    int *inboxes[PENDING], *between[PENDING];
    MPI_Request requests[PENDING];
    for (int i = 0; i < PENDING; ++i) {
      inboxes[i] = realloc(malloc(1), (1 + (i + round) % 9) * sizeof(int));
      between[i] = malloc(1 + i);
      MPI_Irecv(inboxes[i], 1 + (i + round) % 9, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]);
    }
    for (int i = 0; i < PENDING; ++i) {
      free(between[i]);
      MPI_Send(&i, 1, MPI_INT, 0, i, MPI_COMM_SELF);
      MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
      wrong |= *inboxes[i] != i;
      free(inboxes[i]);
    }
  }
  pthread_join(worker, NULL);
  MPI_Finalize();
  return wrong;
}
