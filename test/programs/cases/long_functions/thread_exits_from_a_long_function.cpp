// pthread_exit unwinds the stack by force, with no search for a handler.
// expect: request-outlives-stack
// object: reply
// ranks: 1
// flags: -pthread
// says: died when an exception left its scope
#include "many_buffers.h"

#include <pthread.h>

static MPI_Request request;

static void *work(void * /*unused*/) {
  MANY_BUFFERS;
  int reply = 0;
  MPI_Irecv(&reply, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  pthread_exit(nullptr);
}

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  pthread_t worker{};
  pthread_create(&worker, nullptr, work, nullptr);
  pthread_join(worker, nullptr);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
