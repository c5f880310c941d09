// The column type has the rows of the grid with its ghosts, but the block is without them.
// expect: buffer-overflow
// ranks: 1
#include <mpi.h>
#include <stdlib.h>

enum { SIDE = 30 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double *cells = calloc(SIDE, SIDE * sizeof *cells);
  MPI_Datatype column;
  MPI_Request request;
  MPI_Type_vector(SIDE + 2, 1, SIDE, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Irecv(cells + 5, 1, column, 0, 0, MPI_COMM_SELF, &request); // @origin
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
