// One element of a struct type is twice as long as the heap block.
// expect: buffer-overflow
// ranks: 1
#include "steps.h"
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype record;
  MPI_Request request;
  MPI_Type_create_struct(1, (int[]){8}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DOUBLE}, &record);
  MPI_Type_commit(&record);
  double *values = malloc(4 * sizeof *values);
  MPI_Irecv(values, 1, record, 0, 0, MPI_COMM_SELF, &request); // @origin
  cancel_and_wait(&request);
  MPI_Finalize();
}
