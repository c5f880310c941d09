// pthread_exit leaves C frames without running any of their code.
// expect: request-outlives-stack
// ranks: 1
// flags: -pthread
// says: died when its thread ended
// says: #0 give_up
#include <mpi.h>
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
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  pthread_t worker;
  pthread_create(&worker, NULL, listen, NULL);
  pthread_join(worker, NULL);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
