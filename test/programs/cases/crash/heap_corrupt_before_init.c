// The heap is corrupt before MPI_Init, which then dies inside malloc; the report still names the rank.
// expect: crash
// says: The fault is in the allocator
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void *(*volatile fill)(void *, int, size_t) = memset;

int main(int argc, char **argv) {
  char *last_block = malloc(100000);
  fill(last_block, 0xff, 100000 + 64);
  MPI_Init(&argc, &argv);
  MPI_Finalize();
}
