// Closing the epoch completes a request-based get, so its buffer may be read and freed.
// The later wait only releases the request.
// expect: clean
#include "steps.h"
#include <stdlib.h>

enum { TILE = 32, TILES = 2 };

static long sum_remote_tile(MPI_Win window, int owner, int tile, MPI_Request *request) {
  long *copy = malloc(TILE * sizeof *copy), sum = 0;
  MPI_Win_lock(MPI_LOCK_SHARED, owner, 0, window);
  MPI_Rget(copy, TILE, MPI_LONG, owner, tile * TILE, TILE, MPI_LONG, window, request);
  MPI_Win_unlock(owner, window);
  for (int i = 0; i < TILE; ++i) sum += copy[i];
  free(copy);
  return sum;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int wrong = 0;
  long *tiles;
  MPI_Win window;
  MPI_Win_allocate(TILES * TILE * sizeof *tiles, sizeof *tiles, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &tiles, &window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  for (int i = 0; i < TILES * TILE; ++i) tiles[i] = 10 * (rank + 1) + i / TILE;
  MPI_Win_unlock(rank, window);
  MPI_Barrier(MPI_COMM_WORLD);

  const int owner = 1 - rank;
  MPI_Request requests[TILES];
  MPI_Status statuses[TILES];
  for (int tile = 0; tile < TILES; ++tile)
    wrong |=
        sum_remote_tile(window, owner, tile, &requests[tile]) != TILE * (10 * (owner + 1) + tile);
  MPI_Waitall(TILES, requests, statuses);
  MPI_Win_free(&window);
  MPI_Finalize();
  return wrong;
}
