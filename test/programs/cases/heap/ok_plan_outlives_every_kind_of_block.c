// A request that is cached by its address is started again whenever that address is allocated anew.
// expect: clean
// ranks: 1
// with: cached_plan.c
// only-at: -O1
// prints: each kind had its address again
#include "cached_plan.h"
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { kBytes = 4096, kLarge = 1 << 26, kRounds = 20, kKinds = 10 };

static void *allocate(int kind) {
  void *block = NULL;
  switch (kind) {
  case 0:
    return malloc(kBytes);
  case 1:
    return calloc(1, kBytes);
  case 2:
    return realloc(malloc(kBytes / 2), kBytes);
  case 3:
    return aligned_alloc(16, kBytes);
  case 4:
    return posix_memalign(&block, 16, kBytes) == 0 ? block : NULL;
  case 5:
    return memalign(16, kBytes);
  case 6:
    return valloc(kBytes);
  case 7:
    return malloc(kLarge);
  case 8:
    return mmap(NULL, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  default:
    MPI_Alloc_mem(kBytes, MPI_INFO_NULL, &block);
    return block;
  }
}

static void release(int kind, void *block) {
  if (kind == 8)
    munmap(block, kBytes);
  else if (kind == 9)
    MPI_Free_mem(block);
  else
    free(block);
}

static int survives_shrinking(void) {
  double *vector = malloc(kBytes);
  fill(vector);
  vector = realloc(vector, kLength * sizeof *vector);
  fill(vector);
  free(vector);
  return drop_plan() == 1;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int reused = survives_shrinking();
  for (int kind = 0; kind < kKinds; ++kind) {
    for (int round = 0; round < kRounds; ++round) {
      double *block = allocate(kind);
      fill(block + 8);
      release(kind, block);
    }
    reused += drop_plan() < kRounds;
  }
  MPI_Finalize();
  if (reused == kKinds + 1) puts("each kind had its address again");
}
