#define _GNU_SOURCE
#include "measure.h"

#include <inttypes.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#define RUNNING_ON_VALGRIND 0
#endif

enum { MOST_SLICES = 30 };

static int rank;
static long size;

void fail(const char *call) {
  perror(call);
  exit(EXIT_FAILURE);
}

// Counts from the last core, because the first tends to take the interrupts.
static void pin_to_core(void) {
  if (RUNNING_ON_VALGRIND) return; // several counts run side by side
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

static void note_start(int argc, char **argv) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  size = argc > 1 ? strtol(argv[argc - 1], NULL, 10) : 0;
}

void start_workload(int *argc, char ***argv) {
  MPI_Init(argc, argv);
  note_start(*argc, *argv);
  pin_to_core();
}

static void start_threaded_workload(int *argc, char ***argv) {
  int level = MPI_THREAD_SINGLE;
  MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &level);
  if (level != MPI_THREAD_MULTIPLE) fail("MPI_Init_thread");
  note_start(*argc, *argv);
}

void run_pattern(int argc, char **argv, const struct Pattern *patterns, size_t count) {
  for (size_t i = 0; i < count && argc > 1; ++i) {
    if (strcmp(argv[1], patterns[i].name) != 0) continue;
    (patterns[i].has_threads ? start_threaded_workload : start_workload)(&argc, &argv);
    finish_workload(patterns[i].run());
    return;
  }
  fprintf(stderr, "The first argument must be one of:");
  for (size_t i = 0; i < count; ++i) fprintf(stderr, " %s", patterns[i].name);
  fprintf(stderr, "\n");
  exit(EXIT_FAILURE);
}

long workload_size(void) { return size; }

void time_slices(void (*slice)(void *state), void *state, long units) {
  const char *wish = getenv("SLICES");
  const long wished = wish ? strtol(wish, NULL, 10) : MOST_SLICES;
  const int slices = wished > 0 && wished < MOST_SLICES ? (int)wished : MOST_SLICES;
  for (int i = 0; i < 1 + slices / 7; ++i) slice(state); // to warm up
  int64_t elapsed_ns[MOST_SLICES];
  CALLGRIND_START_INSTRUMENTATION;
  for (int i = 0; i < slices; ++i) {
    MPI_Barrier(MPI_COMM_WORLD);
    const int64_t start_ns = now_ns();
    slice(state);
    elapsed_ns[i] = now_ns() - start_ns;
  }
  CALLGRIND_STOP_INSTRUMENTATION;
  // A rank that leaves the barrier late finds its messages waiting, and would look too fast.
  MPI_Allreduce(MPI_IN_PLACE, elapsed_ns, slices, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
  if (rank != 0) return;
  printf("units: %ld\nslices_ns:", slices * units);
  for (int i = 0; i < slices; ++i) printf(" %.4f", (double)elapsed_ns[i] / (double)units);
  printf("\n");
}

static long peak_kilobytes(void) {
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) fail("fopen");
  char line[256] = "";
  while (fgets(line, sizeof line, status) && strncmp(line, "VmHWM:", 6) != 0) continue;
  fclose(status);
  return strtol(line + 6, NULL, 10);
}

void finish_workload(uint64_t result) {
  MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(version, &length);
    printf("mpi: %.*s\nresult: %016" PRIx64 "\n", (int)strcspn(version, "\n"), version, result);
  }
  if (rank == 0) printf("peak_kb: %ld\n", peak_kilobytes());
  MPI_Finalize();
}

void *allocate(uint64_t bytes) {
  void *block = malloc(bytes);
  if (!block) fail("malloc");
  return block;
}
