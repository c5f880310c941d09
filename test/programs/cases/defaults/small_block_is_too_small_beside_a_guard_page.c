// The program has closed a page of its heap, as libraries of fibers do below each stack.
// expect: buffer-overflow
// ranks: 1
#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  mprotect(aligned_alloc(4096, 16384), 4096, PROT_NONE);
  int *sizes = calloc(6, sizeof *sizes);
  MPI_Bcast(sizes, 24, MPI_INT, 0, MPI_COMM_SELF); // @origin
  MPI_Finalize();
}
