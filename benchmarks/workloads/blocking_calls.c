// Blocking calls in which MPI does nothing, so all that shows is ReqSan's way in and out.
#include "measure.h"

#include <mpi.h>

enum { CALLS_PER_SLICE = 20000 };

static void pass_barriers(void *state) {
  uint64_t *checksum = state;
  for (int i = 0; i < CALLS_PER_SLICE; ++i) *checksum += 1 + MPI_Barrier(MPI_COMM_SELF);
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  MPI_Request request; // the summary's count of posts shows that ReqSan was active
  MPI_Ibarrier(MPI_COMM_SELF, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  uint64_t checksum = 0;
  time_slices(pass_barriers, &checksum, CALLS_PER_SLICE);
  finish_workload(checksum);
  return 0;
}
