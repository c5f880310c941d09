// Holds a million heap blocks of 8 to 256 bytes, as the nodes of a mesh or a tree are, and replaces
// every other one. Only its peak memory is of interest.
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 1000000, MOST_WORDS = 32, BLOCKS_PER_MESSAGE = 1000 };

static uint64_t *make_block(int seed) {
  const size_t bytes = sizeof(uint64_t) * (1 + mix(1, seed) / 1024 % MOST_WORDS);
  return memset(allocate(bytes), seed, bytes);
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  static uint64_t *blocks[BLOCKS];
  for (int i = 0; i < BLOCKS; ++i) blocks[i] = make_block(i);
  for (int i = 0; i < BLOCKS; i += 2) {
    free(blocks[i]);
    blocks[i] = make_block(BLOCKS + i);
  }
  for (int i = 0; i < BLOCKS; i += BLOCKS_PER_MESSAGE) {
    MPI_Request request;
    MPI_Irecv(blocks[i], 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Send(blocks[i + 1], 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  uint64_t checksum = 0;
  for (int i = 0; i < BLOCKS; ++i) {
    checksum = mix(checksum, *blocks[i]);
    free(blocks[i]);
  }
  finish_workload(checksum);
  return 0;
}
