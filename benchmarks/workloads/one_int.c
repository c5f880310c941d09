// A rank sends one int to itself. MPI does next to nothing, so this is ReqSan's worst case.
#include "measure.h"

#include <mpi.h>

enum { EXCHANGES_PER_SLICE = 5000 };

static void exchange_ints(void *state) {
  uint64_t *checksum = state;
  for (int i = 0; i < EXCHANGES_PER_SLICE; ++i) {
    int sent = i;
    int received = 0;
    MPI_Request requests[2];
    MPI_Irecv(&received, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&sent, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    *checksum = mix(*checksum, received);
  }
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  uint64_t checksum = 0;
  time_slices(exchange_ints, &checksum, EXCHANGES_PER_SLICE);
  finish_workload(checksum);
  return 0;
}
