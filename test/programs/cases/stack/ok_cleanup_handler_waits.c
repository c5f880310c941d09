// A cleanup handler completes the receive after pthread_exit, while the frame still stands.
// expect: clean
// ranks: 1
// flags: -pthread
#include <mpi.h>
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
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  for (int i = 0; i < 20; ++i) {
    pthread_t worker;
    pthread_create(&worker, NULL, listen, NULL);
    pthread_join(worker, NULL);
  }
  MPI_Finalize();
}
