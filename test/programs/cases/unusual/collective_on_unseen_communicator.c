// The communicator is made past ReqSan, as by an extension. Its first operation is checked too.
// expect: request-outlives-heap
// only-at: -O2
// ranks: 1
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Dl_info library;
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &library);
  int (*duplicate)(MPI_Comm, MPI_Comm *) =
      dlsym(dlopen(library.dli_fname, RTLD_LAZY), "PMPI_Comm_dup");
  MPI_Comm copy;
  MPI_Request request;
  duplicate(MPI_COMM_WORLD, &copy);
  int *value = calloc(1, sizeof *value);
  MPI_Ibcast(value, 1, MPI_INT, 0, copy, &request); // @origin
  free(value);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
