// Other threads get this thread's freed handles for generalized requests, which ReqSan does not track.
// expect: clean
// ranks: 1
// flags: -pthread
// only-at: -O2
#include "steps.h"
#include <pthread.h>
#include <stdatomic.h>

static atomic_bool stop;

static int query(void *state, MPI_Status *status) { return (void)state, (void)status, MPI_SUCCESS; }
static int release(void *state) { return (void)state, MPI_SUCCESS; }
static int cancel(void *state, int done) { return (void)state, (void)done, MPI_SUCCESS; }

static void *churn(void *unused) {
  while (!stop) {
    MPI_Request request;
    MPI_Grequest_start(query, release, cancel, NULL, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  return unused;
}

__attribute__((noinline)) static void listen_briefly(void) {
  int inbox;
  MPI_Request request;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  cancel_and_wait(&request);
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  pthread_t workers[3];
  for (int i = 0; i < 3; ++i) pthread_create(&workers[i], NULL, churn, NULL);
  for (int i = 0; i < 1000000; ++i) listen_briefly();
  stop = 1;
  for (int i = 0; i < 3; ++i) pthread_join(workers[i], NULL);
  MPI_Finalize();
}
