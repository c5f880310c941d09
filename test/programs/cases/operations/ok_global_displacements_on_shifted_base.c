// The base points into another block, and the displacement leads back into the right one.
// expect: clean
// posts-nothing: it makes only blocking calls
// ranks: 1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *part = calloc(4, sizeof *part), *gathered = calloc(4, sizeof *gathered);
  const int count = 4, first = (int)(((long)gathered - (long)part) / (long)sizeof(int)) - 1;
  MPI_Gatherv(part, count, MPI_INT, gathered - first, &count, &first, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}
