// One rank gives up quietly, with status 0.
// expect: exit-without-finalize
// rank: 1
// says: The process exited with status 0 after MPI_Init
// says: #0 main
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) exit(0);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
