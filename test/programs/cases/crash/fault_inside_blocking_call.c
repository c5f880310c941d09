// The fault is deep in the library; the report names the MPI call that the program was in.
// expect: crash
// rank: 1
// says: SIGSEGV during MPI_Bcast: a write to address
// says: The address lies in the buffer of this MPI_Bcast
// says: count=7, datatype=MPI_DOUBLE, root=0, comm=MPI_COMM_WORLD), called here:
#include "steps.h"
#include <stddef.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  double *values = mmap(NULL, 4096, rank == 0 ? PROT_READ | PROT_WRITE : PROT_READ,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Bcast(values, 7, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD); // Open MPI 4's mpiexec may hang if it kills a rank in MPI_Finalize
  MPI_Finalize();
}
