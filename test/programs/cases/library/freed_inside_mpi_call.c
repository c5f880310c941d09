// An attribute's callback frees a block on which an annotated operation is pending.
// expect: request-outlives-heap
// ranks: 1
#include <mpi.h>
#include <reqsan/reqsan.h>
#include <stdlib.h>

static int delete_attribute(MPI_Comm comm, int key, void *block, void *state) {
  free(block);
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int key;
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_attribute, &key, NULL);
  char *block = malloc(64);
  MPI_Comm_set_attr(comm, key, block);
  reqsan_post(&key, block, 64, REQSAN_WRITES, "prefetch"); // @origin
  MPI_Comm_free(&comm);
  MPI_Finalize();
}
