// After the report the process dies by its signal, whoever else had a handler for it.
// RUN: rm -rf %t.d && %reqsan-cc -g %s -o %t
// RUN: env REQSAN_OPTIONS=report_dir=%t.d %mpiexec -n 1 bash -c '"$0"; echo "status $?"' %t > %t.out 2>&1 || true
// RUN: FileCheck %s --check-prefixes=CHECK,STATUS < %t.out
// RUN: cat %t.d/*.jsonl | FileCheck %s --check-prefix=JSON
// RUN: %reqsan-cc -g -fsanitize=address %s -o %t.asan
// RUN: %expect-failure env UCX_MEM_EVENTS=no %mpiexec -n 1 %t.asan 2>&1 | FileCheck %s --check-prefixes=CHECK,ASAN
// RUN: %mpicc -g -fsanitize=address %s -o %t.gcc
// RUN: %expect-failure env UCX_MEM_EVENTS=no %mpiexec -n 1 %reqsan run %t.gcc 2>&1 | FileCheck %s --check-prefixes=CHECK,ASAN
// CHECK: ERROR: ReqSan: crash on rank 0 of 1
// CHECK: SUMMARY: ReqSan: crash {{.*}}crash_takes_its_course.c:[[#@LINE+11]] in main
// CHECK-NOT: ERROR: ReqSan
// STATUS: status 139
// ASAN: ERROR: AddressSanitizer: SEGV
// JSON: "kind":"crash"{{.*}}"pending":0,"signal":"SIGSEGV","address":"0x40","access":"write","cause":"unmapped","evidence":null,"during":null
#include <mpi.h>

static volatile int *volatile missing = (int *)64;

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  *missing = 1;
  MPI_Finalize();
}
