// The buffer is MPI_BOTTOM, so only the datatype tells which variable is in use.
// expect: request-outlives-stack
// ranks: 1
// object: sample
// with: plan.c
// contracts: plan.contracts
#include "plan.h"

static char packed[1024];
static const int one = 1;

static void prepare(struct Plan *plan) {
  double sample = 1.5;
  MPI_Aint address;
  MPI_Get_address(&sample, &address);
  MPI_Datatype type;
  MPI_Type_create_hindexed(1, &one, &address, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  plan_pack(MPI_BOTTOM, &one, type, packed, plan); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct Plan *plan = plan_create();
  prepare(plan);
  plan_destroy(plan);
  MPI_Finalize();
}
