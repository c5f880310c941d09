// A temporary is freed by its maker, and not by a step of the plan.
// expect: request-outlives-heap
// ranks: 1
// with: plan.c
// contracts: plan.contracts
#include "plan.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const long value = 7;
  long *temporary = malloc(4 * sizeof *temporary);
  struct Plan *plan = plan_create();
  plan_copy(&value, temporary + 2, sizeof value, plan); // @origin
  free(temporary);
  plan_destroy(plan);
  MPI_Finalize();
}
