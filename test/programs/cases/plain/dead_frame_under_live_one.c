// Built by GCC without the pass: a larger frame has taken the dead one's place by the next MPI call.
// expect: request-outlives-stack
// build: plain
// says: died when expect_message returned
#include "steps.h"

__attribute__((noinline)) static void expect_message(int peer, MPI_Request *request) {
  int inbox[4];
  MPI_Irecv(inbox, 4, MPI_INT, peer, 0, MPI_COMM_WORLD, request); // @origin
}

__attribute__((noinline)) static int finish(MPI_Request *request) {
  volatile char scratch[8192];
  scratch[0] = 0;
  MPI_Cancel(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
  return scratch[0];
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  MPI_Request request;
  expect_message(1 - rank, &request);
  int status = finish(&request);
  MPI_Finalize();
  return status;
}
