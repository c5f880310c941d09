// A released block's address comes back from malloc, and the new block is freed too early.
// expect: request-outlives-heap
// ranks: 1
// with: plan.c
// contracts: plan.contracts
#include "plan.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static long source, target;
  struct Plan *plan = plan_create();
  plan_copy(&source, &target, sizeof source, plan);
  plan_free_temporary(malloc(4 * sizeof(long)));
  long *second = malloc(4 * sizeof *second);
  plan_copy(&source, second + 1, sizeof source, plan); // @origin
  free(second);
  plan_destroy(plan);
  MPI_Finalize();
}
