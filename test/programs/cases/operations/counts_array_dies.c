// The data buffers live on, but the counts of a nonblocking collective do not.
// expect: request-outlives-stack
// object: counts
#include <mpi.h>

static int all[2], mine;
static const int offsets[2] = {0, 1};

static void start_gather(MPI_Request *request) {
  int counts[2] = {1, 1};
  // @origin
  MPI_Iallgatherv(&mine, 1, MPI_INT, all, counts, offsets, MPI_INT, MPI_COMM_WORLD, request);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  start_gather(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
