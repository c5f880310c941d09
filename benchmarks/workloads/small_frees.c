// Frees and allocates small blocks that lie between the buffers of pending receives, where a
// comparison with the lowest and highest pending address cannot dismiss them.
#include "measure.h"

#include <mpi.h>
#include <stdlib.h>

enum {
  PENDING_BLOCKS = 4,
  HOT_BLOCKS_PER_GAP = 20,
  HOT_BLOCKS = (PENDING_BLOCKS - 1) * HOT_BLOCKS_PER_GAP,
  WORDS_PER_BLOCK = 6,
  BLOCK_BYTES = WORDS_PER_BLOCK * sizeof(uint64_t),
  PASSES_PER_SLICE = 400,
};

struct Heap {
  uint64_t *pending[PENDING_BLOCKS];
  uint64_t *hot[HOT_BLOCKS];
  uint64_t checksum;
};

static int by_address(const void *left, const void *right) {
  const uintptr_t a = (uintptr_t)(*(uint64_t *const *)left);
  const uintptr_t b = (uintptr_t)(*(uint64_t *const *)right);
  return (a > b) - (a < b);
}

// Sorts the blocks first, so that the layout holds in whatever order the allocator gives them.
static void lay_out(struct Heap *heap) {
  enum { BLOCKS = PENDING_BLOCKS + HOT_BLOCKS };
  uint64_t *blocks[BLOCKS];
  for (int i = 0; i < BLOCKS; ++i) {
    blocks[i] = allocate(BLOCK_BYTES);
    blocks[i][0] = 0;
  }
  qsort(blocks, BLOCKS, sizeof blocks[0], by_address);
  for (int i = 0, pending = 0, hot = 0; i < BLOCKS; ++i) {
    if (i % (HOT_BLOCKS_PER_GAP + 1) == 0)
      heap->pending[pending++] = blocks[i];
    else
      heap->hot[hot++] = blocks[i];
  }
}

// glibc hands back the block that was freed last, so each one keeps its place.
static void renew_hot_blocks(void *state) {
  struct Heap *heap = state;
  for (int pass = 0; pass < PASSES_PER_SLICE; ++pass) {
    for (int i = 0; i < HOT_BLOCKS; ++i) {
      const uint64_t value = heap->hot[i][0];
      free(heap->hot[i]);
      heap->hot[i] = allocate(BLOCK_BYTES);
      heap->hot[i][0] = value + i;
    }
  }
  for (int i = 0; i < HOT_BLOCKS; ++i) heap->checksum = mix(heap->checksum, heap->hot[i][0]);
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  struct Heap heap = {0};
  lay_out(&heap);
  MPI_Request requests[PENDING_BLOCKS];
  for (int i = 0; i < PENDING_BLOCKS; ++i)
    MPI_Irecv(heap.pending[i], WORDS_PER_BLOCK, MPI_UINT64_T, 0, i, MPI_COMM_WORLD, &requests[i]);

  time_slices(renew_hot_blocks, &heap, (long)PASSES_PER_SLICE * HOT_BLOCKS);

  for (int i = 0; i < PENDING_BLOCKS; ++i)
    MPI_Send(&heap.checksum, 1, MPI_UINT64_T, 0, i, MPI_COMM_WORLD);
  MPI_Waitall(PENDING_BLOCKS, requests, MPI_STATUSES_IGNORE);
  uint64_t result = 0;
  for (int i = 0; i < PENDING_BLOCKS; ++i) {
    result = mix(result, heap.pending[i][0]);
    free(heap.pending[i]);
  }
  for (int i = 0; i < HOT_BLOCKS; ++i) free(heap.hot[i]);
  finish_workload(result);
  return 0;
}
