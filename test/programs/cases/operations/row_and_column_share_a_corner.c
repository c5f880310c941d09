// The ghost row and the ghost column both include the corner cell.
// expect: buffer-overlap
// ranks: 1
// says: both write them
#include "steps.h"

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static double grid[6][6];
  MPI_Request requests[2];
  MPI_Datatype column = make_column(6, 6, MPI_DOUBLE);
  MPI_Irecv(&grid[0][5], 1, column, 0, 0, MPI_COMM_SELF, &requests[0]);     // @origin
  MPI_Irecv(&grid[5][0], 6, MPI_DOUBLE, 0, 1, MPI_COMM_SELF, &requests[1]); // @origin
  for (int i = 0; i < 2; ++i) MPI_Cancel(&requests[i]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
