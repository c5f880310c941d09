// The dead frame lay deep, so its return address still stands, inside a later frame's unused bytes.
// expect: request-outlives-stack
// build: plain
// ranks: 1
// says: died when expect_message returned
#include <mpi.h>

static MPI_Request request;

__attribute__((noinline)) static void expect_message(void) {
  int inbox[4];
  MPI_Irecv(inbox, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
}

__attribute__((noinline)) static int descend(int is_first) {
  volatile char scratch[4096];
  scratch[0] = 0;
  if (is_first) expect_message();
  return scratch[0];
}

__attribute__((noinline)) static int finish(void) {
  volatile char scratch[16384];
  scratch[0] = 0;
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return scratch[0];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int status = descend(argc) + finish();
  MPI_Finalize();
  return status;
}
