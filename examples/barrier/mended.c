// The barrier of defective.c, mended: the token lives beside the request, and so as long as it.
//
//     reqsan-cc -g -O2 mended.c -o mended && mpiexec -n 4 ./mended
#include <mpi.h>
#include <stdio.h>

struct Barrier {
  MPI_Request request;
  int token;
};

// Each group receives the sum of the other's arrivals, so none passes before all of those arrive.
static void start_barrier(MPI_Comm groups, struct Barrier *barrier) {
  static const int arrival = 1;
  MPI_Iallreduce(&arrival, &barrier->token, 1, MPI_INT, MPI_SUM, groups, &barrier->request);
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
