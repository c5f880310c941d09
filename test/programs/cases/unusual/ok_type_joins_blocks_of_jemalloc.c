// A datatype leads from one heap block to another. jemalloc keeps no word between its blocks.
// expect: clean
// posts-nothing: it makes only blocking calls
// ranks: 1
// flags: -ljemalloc
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int round = 0; round < 50; ++round) {
    double *x = calloc(8, sizeof *x), *y = calloc(8, sizeof *y);
    MPI_Aint at_x, at_y;
    MPI_Datatype both;
    MPI_Get_address(x, &at_x);
    MPI_Get_address(y, &at_y);
    MPI_Type_create_hindexed_block(2, 8, (MPI_Aint[]){0, MPI_Aint_diff(at_y, at_x)}, MPI_DOUBLE,
                                   &both);
    MPI_Type_commit(&both);
    MPI_Bcast(x, 1, both, 0, MPI_COMM_WORLD);
    MPI_Type_free(&both);
  }
  MPI_Finalize();
}
