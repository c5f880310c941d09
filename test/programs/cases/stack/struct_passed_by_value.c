// A large struct passed by value lives in the argument area, not in an ordinary local.
// expect: request-outlives-stack
// object: particle
#include "steps.h"

struct Particle {
  double position[3], velocity[3];
};

__attribute__((noinline)) void migrate(struct Particle particle, int peer, MPI_Request *request) {
  MPI_Isend(&particle, 6, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, request); // @origin
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  struct Particle leaving = {{1, 2, 3}, {4, 5, 6}}, arriving;
  MPI_Request request;
  migrate(leaving, 1 - rank, &request);
  MPI_Recv(&arriving, 6, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
