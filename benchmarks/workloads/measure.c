#define _GNU_SOURCE
#include "measure.h"

#include <inttypes.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP_SLICES = 5, TIMED_SLICES = 30 };

static int rank;

static _Noreturn void fail(const char *call) {
  perror(call);
  exit(EXIT_FAILURE);
}

// Counts from the last core, because the first tends to take the interrupts.
static void pin_to_core(void) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) fail("sched_getaffinity");
  int to_skip = rank % CPU_COUNT(&cores);
  int core = CPU_SETSIZE - 1;
  while (!CPU_ISSET(core, &cores) || to_skip-- > 0) --core;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  if (sched_setaffinity(0, sizeof cores, &cores) != 0) fail("sched_setaffinity");
}

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void start_workload(int *argc, char ***argv) {
  MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  pin_to_core();
}

void time_slices(void (*slice)(void *state), void *state, long units) {
  for (int i = 0; i < WARM_UP_SLICES; ++i) slice(state);
  int64_t elapsed_ns[TIMED_SLICES];
  for (int i = 0; i < TIMED_SLICES; ++i) {
    MPI_Barrier(MPI_COMM_WORLD);
    const int64_t start_ns = now_ns();
    slice(state);
    elapsed_ns[i] = now_ns() - start_ns;
  }
  // A rank that leaves the barrier late finds its messages waiting, and would look too fast.
  MPI_Allreduce(MPI_IN_PLACE, elapsed_ns, TIMED_SLICES, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  if (rank != 0) return;
  printf("slices_ns:");
  for (int i = 0; i < TIMED_SLICES; ++i) printf(" %.4f", (double)elapsed_ns[i] / (double)units);
  printf("\n");
}

void finish_workload(uint64_t result) {
  MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(version, &length);
    printf("mpi: %.*s\nresult: %016" PRIx64 "\n", (int)strcspn(version, "\n"), version, result);
  }
  MPI_Finalize();
}

void *allocate(uint64_t bytes) {
  void *block = malloc(bytes);
  if (!block) fail("malloc");
  return block;
}
