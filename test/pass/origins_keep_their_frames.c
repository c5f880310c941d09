// RUN: %emit-ir -O2 %s | FileCheck %s
#include "Inputs/probes.h"

// CHECK-LABEL: @post(
// CHECK-COUNT-2: notail call i32 @PMPI_Isend
__attribute__((noinline)) int post(const int *first, const int *second) {
  if (opaque(0)) return PMPI_Isend(first);
  return PMPI_Isend(second);
}

// CHECK-LABEL: @leads_to_post(
// CHECK: notail call i32 @post
int leads_to_post(const int *buffer) { return post(buffer, buffer); }

// CHECK-LABEL: @unrelated(
// CHECK: = tail call i32 @opaque
int unrelated(void) { return opaque(1); }

static void forget(const int *guard) { (void)guard; }

// With exceptions this starts as an invoke, and becomes a call once the cleanup is gone.
// RUN: %emit-ir -O2 -fexceptions %s | FileCheck %s
// CHECK-LABEL: @under_cleanup(
// CHECK: notail call i32 @PMPI_Isend
int under_cleanup(const int *buffer) {
  const int guard __attribute__((cleanup(forget))) = 0;
  return PMPI_Isend(buffer);
}
