// What the workloads share: pinning, timing, and the lines that benchmarks/run reads.
#ifndef REQSAN_BENCHMARKS_MEASURE_H
#define REQSAN_BENCHMARKS_MEASURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Initialises MPI, and pins each rank to a core of its own.
void start_workload(int *argc, char ***argv);

// One of several workloads in a program.
struct Pattern {
  const char *name;
  uint64_t (*run)(void); // returns the result
  bool has_threads;      // any thread may call MPI, and nothing is pinned
};

// Starts, runs and finishes the pattern that the program's first argument names.
void run_pattern(int argc, char **argv, const struct Pattern *patterns, size_t count);

// The program's last argument, or 0.
long workload_size(void);

// Calls `slice` 30 times, or as often as SLICES in the environment says, and prints what each took
// for one of its `units` of work. Callgrind with --instr-atstart=no counts just these calls, on all
// threads. A few calls to warm up come before them.
void time_slices(void (*slice)(void *state), void *state, long units);

// Prints a checksum of the ranks' results, which every variant must reproduce, and rank 0's peak
// memory. Then finalises MPI.
void finish_workload(uint64_t result);

// Ends the job, with the reason why `call` failed.
__attribute__((noreturn)) void fail(const char *call);

// Ends the job if there is no memory.
void *allocate(uint64_t bytes);

static inline uint64_t mix(uint64_t checksum, uint64_t value) {
  return (checksum ^ value) * UINT64_C(0x100000001b3) + (checksum >> 32);
}

#ifdef __cplusplus
}
#endif

#endif
