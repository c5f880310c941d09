// Freeing a window frees the memory that it came with.
// expect: request-outlives-heap
// ranks: 1
// says: was freed along with its window
#include "steps.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *cells;
  MPI_Win window;
  MPI_Request request;
  MPI_Win_allocate(64, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
  MPI_Irecv(cells + 1, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  MPI_Win_free(&window);
  cancel_and_wait(&request);
  MPI_Finalize();
}
