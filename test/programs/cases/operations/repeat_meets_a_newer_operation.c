// A post that has often been sound is judged anew once a strided receive covers its buffer.
// expect: buffer-overlap
// ranks: 1
#include "steps.h"

static int grid[8];
static int elsewhere[8];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype column = make_column(4, 2, MPI_INT);
  MPI_Request lasting[2];
  MPI_Irecv(elsewhere, 1, column, 0, 1, MPI_COMM_SELF, &lasting[0]);
  for (int round = 0; round < 100 * argc; ++round) {
    if (round == 99) MPI_Irecv(grid, 1, column, 0, 1, MPI_COMM_SELF, &lasting[1]);
    MPI_Request request;
    MPI_Irecv(&grid[2], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
    MPI_Send(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Abort(MPI_COMM_WORLD, 1);
}
