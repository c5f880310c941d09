// What the workloads share: pinning, timing, and the lines that benchmarks/run reads.
#ifndef REQSAN_BENCHMARKS_MEASURE_H
#define REQSAN_BENCHMARKS_MEASURE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Initialises MPI, and pins each rank to a core of its own.
void start_workload(int *argc, char ***argv);

// Initialises MPI for calls from any thread, and pins nothing.
void start_threaded_workload(int *argc, char ***argv);

// The program's first argument, or 0.
long workload_size(void);

// Calls `slice` 30 times, or as often as SLICES in the environment says, and prints what each took
// for one of its `units` of work. A slice should last a millisecond at most, so that some run
// without an interruption.
void time_slices(void (*slice)(void *state), void *state, long units);

// Prints a checksum of the ranks' results, which every variant must reproduce, and rank 0's peak
// memory. Then finalises MPI.
void finish_workload(uint64_t result);

// Ends the job if there is no memory.
void *allocate(uint64_t bytes);

static inline uint64_t mix(uint64_t checksum, uint64_t value) {
  return (checksum ^ value) * UINT64_C(0x100000001b3) + (checksum >> 32);
}

#ifdef __cplusplus
}
#endif

#endif
