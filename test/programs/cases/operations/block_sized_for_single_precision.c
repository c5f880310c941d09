// A code went over to double precision, but one receive block is still allocated with the size of a float.
// The receive offers twice the bytes that the block has, although today's message happens to fit.
// expect: buffer-overflow
#include "steps.h"
#include <stdlib.h>

typedef double real;
#define REAL_TYPE MPI_DOUBLE

struct face {
  int peer, capacity;
  real *leaving, *arriving;
  MPI_Request requests[2];
};

static struct face face_create(int peer, int capacity) {
  struct face face = {.peer = peer, .capacity = capacity};
  face.leaving = calloc(capacity, sizeof(real));
  face.arriving = calloc(capacity, sizeof(float));
  return face;
}

static void face_exchange(struct face *face, int leaving) {
  MPI_Status statuses[2];
  // @origin
  MPI_Irecv(face->arriving, face->capacity, REAL_TYPE, face->peer, 0, MPI_COMM_WORLD,
            &face->requests[0]);
  MPI_Isend(face->leaving, leaving, REAL_TYPE, face->peer, 0, MPI_COMM_WORLD, &face->requests[1]);
  MPI_Waitall(2, face->requests, statuses);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  struct face face = face_create(1 - rank, 96);
  face_exchange(&face, 30);
  free(face.arriving);
  free(face.leaving);
  MPI_Finalize();
}
