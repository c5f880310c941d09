// The memory is freed after the closing fence, just before its window. The standard forbids that order,
// but many programs have it, and no access is under way.
// expect: clean
// warns: request-outlives-heap
#include "steps.h"
#include <stdlib.h>

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int *cells = calloc(16, sizeof *cells);
  MPI_Win window;
  // @origin
  MPI_Win_create(cells, 16 * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(&rank, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  free(cells);
  MPI_Win_free(&window);
  MPI_Finalize();
}
