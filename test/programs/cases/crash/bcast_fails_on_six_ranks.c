// The count grows with the job, and at six ranks it passes the end of the root's table.
// expect: crash
// ranks: 6
// rank: 0
// build: plain
// only-at: -O2
// says: SIGSEGV during MPI_Bcast: a read of address
// says: The address lies in the buffer of this MPI_Bcast, at offset
#include "steps.h"
#include <stddef.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (rank == 0) mprotect(pages + 4096, 4096, PROT_NONE);
  double *table_of_five = (double *)(pages + 4096) - 5;
  MPI_Bcast(table_of_five, size, MPI_DOUBLE, 0, MPI_COMM_WORLD); // @origin
  MPI_Barrier(MPI_COMM_WORLD); // Open MPI 4's mpiexec may hang if it kills a rank in MPI_Finalize
  MPI_Finalize();
}
