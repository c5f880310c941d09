// A nonblocking barrier between two groups of ranks, with a defect: MPI writes the other group's
// token to a variable whose function has long returned. Most runs get away with it.
//
//     reqsan-cc -g -O2 defective.c -o defective && mpiexec -n 4 ./defective
#include <mpi.h>
#include <stdio.h>

struct Barrier {
  MPI_Request request;
};

// Each group receives the sum of the other's arrivals, so none passes before all of those arrive.
static void start_barrier(MPI_Comm groups, struct Barrier *barrier) {
  static const int arrival = 1;
  int token = 0;
  MPI_Iallreduce(&arrival, &token, 1, MPI_INT, MPI_SUM, groups, &barrier->request);
}

static void finish_barrier(struct Barrier *barrier) {
  MPI_Wait(&barrier->request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  // The even ranks are one group, and the odd ranks the other.
  MPI_Comm own_group, groups;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &own_group);
  MPI_Intercomm_create(own_group, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &groups);

  struct Barrier barrier;
  start_barrier(groups, &barrier);
  finish_barrier(&barrier);
  printf("rank %d passed the barrier\n", rank);

  MPI_Comm_free(&groups);
  MPI_Comm_free(&own_group);
  MPI_Finalize();
  return 0;
}
