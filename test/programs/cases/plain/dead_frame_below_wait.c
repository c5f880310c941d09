// Built by GCC without the pass: the buffer's frame is gone when the next MPI call comes.
// expect: request-outlives-stack
// build: plain
// says: died when expect_message returned
#include "steps.h"

__attribute__((noinline)) static void expect_message(int peer, MPI_Request *request) {
  int inbox[4];
  MPI_Irecv(inbox, 4, MPI_INT, peer, 0, MPI_COMM_WORLD, request); // @origin
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  MPI_Request request;
  expect_message(1 - rank, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
