// The column type has the rows of the grid with its ghosts, but the block is without them.
// expect: buffer-overflow
// ranks: 1
#include "steps.h"
#include <stdlib.h>

enum { SIDE = 30 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double *cells = calloc(SIDE, SIDE * sizeof *cells);
  MPI_Request request;
  MPI_Datatype column = make_column(SIDE + 2, SIDE, MPI_DOUBLE);
  MPI_Irecv(cells + 5, 1, column, 0, 0, MPI_COMM_SELF, &request); // @origin
  cancel_and_wait(&request);
  MPI_Finalize();
}
