// MPI_Testany over a thousand receives, none of which has its message.
#include "measure.h"

#include <mpi.h>

enum { REQUESTS = 1000, POLLS_PER_SLICE = 100 };

static int inboxes[REQUESTS];

static void poll_all(void *requests) {
  for (int i = 0; i < POLLS_PER_SLICE; ++i) {
    int index = 0;
    int is_over = 0;
    MPI_Testany(REQUESTS, requests, &index, &is_over, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  MPI_Request requests[REQUESTS];
  // Small sends that are pending together make ReqSan hand out handles of its own.
  static const int kGreeting = 1;
  for (int i = 0; i < 2; ++i)
    MPI_Irecv(&inboxes[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
  for (int i = 2; i < 4; ++i) MPI_Isend(&kGreeting, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);

  for (int i = 0; i < REQUESTS; ++i)
    MPI_Irecv(&inboxes[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
  time_slices(poll_all, requests, POLLS_PER_SLICE);
  for (int i = 0; i < REQUESTS; ++i) MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Waitall(REQUESTS, requests, MPI_STATUSES_IGNORE);
  finish_workload(inboxes[REQUESTS - 1]);
  return 0;
}
