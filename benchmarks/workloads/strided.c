// A rank sends the even ones of two million ints to the odd ones.
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>

enum { ELEMENTS = 1000000 };

struct Comb {
  int *cells;
  MPI_Datatype type;
};

static void exchange(void *state) {
  const struct Comb *comb = state;
  MPI_Request requests[2];
  MPI_Irecv(comb->cells + 1, 1, comb->type, 0, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(comb->cells, 1, comb->type, 0, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  struct Comb comb = {.cells = allocate(sizeof(int[2 * ELEMENTS]))};
  for (int i = 0; i < 2 * ELEMENTS; ++i) comb.cells[i] = i;
  MPI_Type_vector(ELEMENTS, 1, 2, MPI_INT, &comb.type);
  MPI_Type_commit(&comb.type);
  time_slices(exchange, &comb, 1);
  const uint64_t result = comb.cells[2 * ELEMENTS - 1];
  MPI_Type_free(&comb.type);
  free(comb.cells);
  finish_workload(result);
  return 0;
}
