// A blocking send's datatype strides out of its matrix.
// expect: buffer-overflow
// ranks: 1
// object: matrix
#include "steps.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int inbox[5];
  int matrix[4][100] = {{0}};
  MPI_Request request;
  MPI_Datatype column = make_column(5, 100, MPI_INT);
  MPI_Irecv(inbox, 5, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Send(&matrix[0][50], 1, column, 0, 0, MPI_COMM_SELF); // @origin
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
