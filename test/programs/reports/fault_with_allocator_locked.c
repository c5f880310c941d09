// With a second thread, malloc takes its lock. It then follows a bad link, inside MPI_Init.
// RUN: rm -rf %t.d && %mpicc -g -O2 %s -o %t
// RUN: %expect-failure env REQSAN_OPTIONS=report_dir=%t.d %mpiexec -n 1 %reqsan run %t 2>&1 | FileCheck %s
// RUN: cat %t.d/*.jsonl | FileCheck %s --check-prefix=JSON
// Under 'reqsan check' the fault comes sooner, while the runtime inspects the library, and the report
// does not name the call.
// RUN: %expect-exit 66 %reqsan check -- %mpiexec -n 1 %t 2>&1 | FileCheck %s --check-prefix=MERGED
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void (*volatile release)(void *) = free;
static void *volatile blocks[2];

static void *idle(void *unused) {
  pause();
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
  blocks[0] = malloc(50000);
  blocks[1] = malloc(50000);
  release(blocks[0]);
  ((void *volatile *)blocks[0])[1] = (void *)64;
  // CHECK: ERROR: ReqSan: crash on rank 0 of 1
  // CHECK-NEXT: SIGSEGV during MPI_Init{{.*}}The fault is in the allocator
  // CHECK: In progress: MPI_Init(), called here:
  // CHECK-NEXT: #0 main {{.*}}fault_with_allocator_locked.c:[[#@LINE+4]]
  // CHECK: SUMMARY: ReqSan: crash
  // JSON: "kind":"crash"{{.*}}"call":"MPI_Init"{{.*}}"line":[[#@LINE+2]]
  // MERGED: fault_with_allocator_locked.c:[[#@LINE+1]]: error: crash on rank 0 of 1
  MPI_Init(&argc, &argv);
  MPI_Finalize();
}
