// A plan is made inside an MPI call, with a datatype that MPI would refuse. Its error handler, which
// ends the job, must not run, and the library's lock is held.
// expect: request-outlives-stack
// ranks: 1
// object: local
// with: plan.c
// contracts: plan.contracts
#include "plan.h"

static char packed[1024];
static const int one = 1;
static struct Plan *plan;

static void prepare(void) {
  int local[4] = {0};
  plan_pack(local, &one, MPI_DATATYPE_NULL, packed, plan); // @origin
}

static void reduce(void *in, void *inout, int *count, MPI_Datatype *type) { prepare(); }

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  plan = plan_create();
  MPI_Op op;
  MPI_Op_create(reduce, 1, &op);
  int in = 0, inout = 0;
  MPI_Reduce_local(&in, &inout, 1, MPI_INT, op);
  MPI_Finalize();
}
