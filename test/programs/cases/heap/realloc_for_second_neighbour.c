// Arriving particles are received straight into the tail of an array, which is then grown for the next batch.
// expect: request-outlives-heap
#include "steps.h"
#include <stdlib.h>

enum { BATCHES = 2, LARGEST = 40000 };

struct particles {
  double *position;
  int count, capacity;
};

static double *make_room(struct particles *particles, int more) {
  if (particles->count + more > particles->capacity) {
    particles->capacity = 2 * (particles->count + more);
    particles->position = realloc(particles->position, particles->capacity * sizeof(double));
    if (!particles->position) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  particles->count += more;
  return particles->position + particles->count - more;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  static double leaving[LARGEST];
  const int batch[BATCHES] = {20, LARGEST};
  struct particles particles = {NULL, 0, 0};
  MPI_Request requests[BATCHES];
  MPI_Status statuses[BATCHES];
  for (int side = 0; side < BATCHES; ++side) {
    double *tail = make_room(&particles, batch[side]);
    // @origin
    MPI_Irecv(tail, batch[side], MPI_DOUBLE, 1 - rank, side, MPI_COMM_WORLD, &requests[side]);
  }
  for (int side = 0; side < BATCHES; ++side)
    MPI_Send(leaving, batch[side], MPI_DOUBLE, 1 - rank, side, MPI_COMM_WORLD);
  MPI_Waitall(BATCHES, requests, statuses);
  free(particles.position);
  MPI_Finalize();
}
