// A step of the running plan frees a temporary whose middle earlier steps have used.
// expect: clean
// ranks: 1
// with: plan.c
// contracts: plan.contracts
#include "plan.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const long value = 7;
  long result = 0;
  long *temporary = malloc(4 * sizeof *temporary);
  struct Plan *plan = plan_create();
  plan_copy(&value, temporary + 2, sizeof value, plan);
  plan_copy(temporary + 2, &result, sizeof value, plan);
  plan_call(plan_free_temporary, temporary, plan);
  plan_run(plan);
  plan_destroy(plan);
  MPI_Finalize();
  return result != 7;
}
