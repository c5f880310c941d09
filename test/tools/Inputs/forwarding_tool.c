// A profiler. It counts after the call, so that its frame lies between the caller and the library.
#include <mpi.h>

int calls_seen;

int MPI_Ialltoallw(const void *from, const int from_counts[], const int from_offsets[],
                   const MPI_Datatype from_types[], void *to, const int to_counts[],
                   const int to_offsets[], const MPI_Datatype to_types[], MPI_Comm comm,
                   MPI_Request *request) {
  const int result = PMPI_Ialltoallw(from, from_counts, from_offsets, from_types, to, to_counts,
                                     to_offsets, to_types, comm, request);
  ++calls_seen;
  return result;
}

int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *copy, MPI_Request *request) {
  const int result = PMPI_Comm_idup(comm, copy, request);
  ++calls_seen;
  return result;
}
