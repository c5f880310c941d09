// A rank sends one int to itself. MPI does next to nothing, so ReqSan's own cost shows.
#ifndef REQSAN_BENCHMARKS_ONE_INT_H
#define REQSAN_BENCHMARKS_ONE_INT_H

#include "measure.h"

#include <mpi.h>

static inline uint64_t exchange_ints(long exchanges, MPI_Comm comm) {
  uint64_t checksum = 0;
  for (long i = 0; i < exchanges; ++i) {
    int sent = (int)i;
    int received = 0;
    MPI_Request requests[2];
    MPI_Irecv(&received, 1, MPI_INT, 0, 0, comm, &requests[0]);
    MPI_Isend(&sent, 1, MPI_INT, 0, 0, comm, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    checksum = mix(checksum, received);
  }
  return checksum;
}

#endif
