// The rows of a matrix are allocated one by one, and happen to lie evenly apart. A vector type and
// an index list both step from one to the next.
// expect: clean
// ranks: 1
#include <mpi.h>
#include <stdlib.h>

enum { ROWS = 4, COLUMNS = 700 };

static void exchange(double *first, MPI_Datatype type) {
  double column[ROWS];
  MPI_Request request;
  MPI_Type_commit(&type);
  MPI_Isend(first, 1, type, 0, 0, MPI_COMM_SELF, &request);
  MPI_Recv(column, ROWS, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Type_free(&type);
}

int main(int argc, char **argv) {
  double *rows[ROWS];
  int places[ROWS];
  for (int i = 0; i < ROWS; ++i) rows[i] = calloc(COLUMNS, sizeof(double));
  for (int i = 0; i < ROWS; ++i) places[i] = (int)(rows[i] - rows[0]);
  MPI_Init(&argc, &argv);
  MPI_Datatype type;
  MPI_Type_create_indexed_block(ROWS, 1, places, MPI_DOUBLE, &type);
  exchange(rows[0] + 3, type);
  MPI_Type_vector(2, 1, places[1], MPI_DOUBLE, &type);
  exchange(rows[0] + 3, type);
  MPI_Finalize();
}
