// Each call comes again from the same stack, but uses its buffers in another way, or not at all.
// expect: clean
#include "steps.h"
#include <stdlib.h>

// The root only reads its buffer, so it may send from it meanwhile.
static void broadcast(int rank, int root) {
  int value = rank, copy = -1;
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Ibcast(&value, 1, MPI_INT, root, MPI_COMM_WORLD, &requests[0]);
  if (rank == root) MPI_Irecv(&copy, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
  if (rank == root) MPI_Ssend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  if (value != root) abort();
}

// Only the root has a result, so any other rank may free its buffer at once.
static void reduce(int rank, int root, int is_in_place) {
  int *sum = malloc(sizeof *sum);
  *sum = rank;
  MPI_Request request;
  MPI_Ireduce(rank == root && is_in_place ? MPI_IN_PLACE : &rank, sum, 1, MPI_INT, MPI_SUM, root,
              MPI_COMM_WORLD, &request);
  if (rank != root) free(sum);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank == root && *sum != 1) abort();
  if (rank == root) free(sum);
}

static void exchange(int peer, int count) {
  int *cells = calloc(2, sizeof *cells);
  const int is_used = peer != MPI_PROC_NULL && count != 0;
  MPI_Request requests[2];
  MPI_Irecv(&cells[0], count, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&cells[1], count, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]);
  if (!is_used) free(cells);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  if (is_used) free(cells);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  for (volatile int round = 0; round < 24; ++round) {
    broadcast(rank, round / 2 % 2);
    reduce(rank, round / 3 % 2, round % 2);
    exchange(round % 3 == 2 ? MPI_PROC_NULL : 1 - rank, round % 4 != 3);
  }
  MPI_Finalize();
}
