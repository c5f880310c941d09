// A buffer pool uses all that malloc_usable_size grants, from blocks of every kind.
// expect: clean
// ranks: 1
#include <malloc.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (size_t size = 1; size < (8 << 20); size += size / 2 + 1) {
    char *inbox = malloc(size), *outbox = calloc(1, size);
    MPI_Request request;
    MPI_Irecv(inbox, (int)malloc_usable_size(inbox), MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
    MPI_Send(outbox + malloc_usable_size(outbox) - size, (int)size, MPI_BYTE, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(inbox);
    free(outbox);
  }
  MPI_Finalize();
}
