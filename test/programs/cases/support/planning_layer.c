// Stands for an instrumented MPI library, which plans a persistent operation when it is set up, and
// holds the plan until the request is freed.
#include <mpi.h>
#include <stddef.h>

void __reqsan_post(const void *token, const void *address, size_t bytes, int access,
                   const char *what);

int MPI_Send_init(const void *buffer, int count, MPI_Datatype type, int peer, int tag,
                  MPI_Comm comm, MPI_Request *request) {
  __reqsan_post(request, buffer, count, 1, "planned step");
  return PMPI_Send_init(buffer, count, type, peer, tag, comm, request);
}
