// A fiber may come back from any call on another thread. So the address of the thread's own block,
// which is at %fs:0, is never read into a register that could outlive a call.
// RUN: %cc -O0 -S -o - %s | FileCheck %s --implicit-check-not=fs:0,
// RUN: %cc -O2 -S -o - %s | FileCheck %s --implicit-check-not=fs:0,
// RUN: %cc -O2 -fPIC -fexceptions -S -o - %s | FileCheck %s --implicit-check-not=fs:0,
#include "Inputs/probes.h"

// CHECK-DAG: __reqsan_passed_objects@GOTTPOFF
// CHECK-DAG: __reqsan_clear_range@GOTTPOFF
__attribute__((noinline)) static void yields(const int *buffer) {
  opaque(0);
  PMPI_Send(buffer);
}

void steps(int count) {
  for (int step = 0; step < count; ++step) {
    int first[4];
    int second[4];
    PMPI_Send(first);
    opaque(0);
    PMPI_Send(second);
    yields(first);
    yields(step % 2 != 0 ? first : second);
  }
}
