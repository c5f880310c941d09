// The target of a planned copy is a local. Its rule is the second of a static inline function.
// expect: request-outlives-stack
// ranks: 1
// object: target
// with: plan.c
// contracts: plan.contracts
// says: but the library will still write to it
// says: Pending: add_copy(to=target, bytes=16)
#include "plan.h"

static const int source[4] = {1, 2, 3, 4};

static void prepare(struct Plan *plan) {
  int target[4];
  plan_copy(source, target, sizeof target, plan); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct Plan *plan = plan_create();
  prepare(plan);
  plan_destroy(plan);
  MPI_Finalize();
}
