// During MPI calls, a callback and another thread write to live variables on the dead bytes.
// expect: request-outlives-stack
// rank: 0
// flags: -pthread
// options: halt_on_error=0
// prints: callback counted
// prints: thread counted
#include "dead_frames.h"

#include <pthread.h>
#include <unistd.h>

static int count_deletion(MPI_Comm comm, int key, void *counter, void *extra) {
  (void)comm, (void)key, (void)extra;
  ++*(int *)counter;
  return MPI_SUCCESS;
}

static void *count_then_wake(void *counter) {
  usleep(50000);
  ++*(int *)counter;
  MPI_Send(NULL, 0, MPI_INT, 1, 20, MPI_COMM_WORLD);
  return NULL;
}

static void count(int *live) {
  int *counter = inside_dead_inbox(live, 0);
  pthread_t worker;
  pthread_create(&worker, NULL, count_then_wake, counter);
  MPI_Recv(NULL, 0, MPI_INT, 1, 20, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  pthread_join(worker, NULL);
  if (*counter == FILLER + 1) puts("thread counted");

  int key;
  MPI_Comm comm;
  counter -= DEAD_INTS / 2; // the byte that has the watchpoint
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_deletion, &key, NULL);
  MPI_Comm_set_attr(comm, key, counter);
  const int before = *counter;
  MPI_Comm_free(&comm);
  if (*counter == before + 1) puts("callback counted");
  MPI_Cancel(&dead_requests[0]);
  MPI_Wait(&dead_requests[0], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    leave_receive_behind(0);
    over_dead_frames(count);
  } else {
    MPI_Recv(NULL, 0, MPI_INT, 0, 20, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_INT, 0, 20, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
