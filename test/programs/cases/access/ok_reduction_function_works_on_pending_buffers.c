// The program's own operator reads and writes the buffers of the reduction that calls it.
// expect: clean
// flags: --reqsan-accesses
#include <mpi.h>

static void add(void *in, void *inout, int *length, MPI_Datatype *type) {
  (void)type;
  for (int i = 0; i < *length; ++i) ((int *)inout)[i] += ((int *)in)[i];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int parts[4] = {1, 2, 3, 4}, sums[4];
  MPI_Op op;
  MPI_Request request;
  MPI_Op_create(add, 1, &op);
  MPI_Iallreduce(parts, sums, 4, MPI_INT, op, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Op_free(&op);
  MPI_Finalize();
  return sums[3] != 8;
}
