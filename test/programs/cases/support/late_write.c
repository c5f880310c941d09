// A whole program. A message of COUNT ints comes for a dead buffer that a live frame covers.
#include "steps.h"
#include <stdio.h>

#ifndef COUNT
#define COUNT 256
#endif

__attribute__((noinline)) static void expect_message(int peer, MPI_Request *request) {
  int inbox[COUNT];
  MPI_Irecv(inbox, COUNT, MPI_INT, peer, 0, MPI_COMM_WORLD, request); // @origin
}

__attribute__((noinline)) static int wait_over_dead_frame(MPI_Request *request) {
  volatile int live[4 * COUNT];
  for (int i = 0; i < 4 * COUNT; ++i) live[i] = i;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Wait(request, MPI_STATUS_IGNORE);
  for (int i = 0; i < 4 * COUNT; ++i)
    if (live[i] != i) return 0;
  return 1;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  static int message[COUNT];
  if (rank == 0) {
    MPI_Request request;
    expect_message(1, &request);
    if (wait_over_dead_frame(&request)) puts("frames intact");
    fflush(stdout);
  } else {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(message, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
