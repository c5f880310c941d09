#include <mpi.h>

static MPI_Request request;
static volatile int *volatile missing;

static void expect(int tag, int crashes) {
  int inbox[2] = {41, 42};
  MPI_Irecv(inbox, 2, MPI_INT, 0, tag, MPI_COMM_SELF, &request);
  if (crashes) *missing = 1;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  expect(7, argc > 1);
  MPI_Finalize();
}
