// A binding layer translates its own type codes into a heap array of handles and frees it after the call.
// The arrays of a nonblocking collective belong to the operation until it completes.
// expect: request-outlives-heap
#include <mpi.h>
#include <stdlib.h>

enum kind { KIND_INT, KIND_REAL };

struct layout {
  int counts[2], byte_offsets[2];
  enum kind kinds[2];
};

static void start_redistribution(const void *from, void *to, const struct layout *layout,
                                 MPI_Request *request) {
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Datatype *types = malloc(size * sizeof *types);
  for (int peer = 0; peer < size; ++peer)
    types[peer] = layout->kinds[peer] == KIND_INT ? MPI_INT : MPI_DOUBLE;
  const int *counts = layout->counts, *offsets = layout->byte_offsets;
  // @origin
  MPI_Ialltoallw(from, counts, offsets, types, to, counts, offsets, types, MPI_COMM_WORLD, request);
  free(types);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static double pencils[8], slabs[8];
  static const struct layout layout = {{4, 4}, {0, 4 * sizeof(double)}, {KIND_REAL, KIND_REAL}};
  MPI_Request request;
  start_redistribution(pencils, slabs, &layout, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
