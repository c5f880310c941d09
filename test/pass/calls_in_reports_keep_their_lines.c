// RUN: %emit-ir -O2 %s | FileCheck %s
#include "Inputs/probes.h"

#include <stdlib.h>

// CHECK-LABEL: @blocking(
// CHECK-COUNT-2: notail call i32 @PMPI_Send
__attribute__((noinline)) int blocking(const int *first, const int *second) {
  if (opaque(0)) return PMPI_Send(first);
  return PMPI_Send(second);
}

// CHECK-LABEL: @leads_to_mpi(
// CHECK-COUNT-2: notail call i32 @blocking
// CHECK-COUNT-2: notail call void @free
void leads_to_mpi(int *first, int *second) {
  if (opaque(0))
    blocking(first, second);
  else
    blocking(second, first);
  if (opaque(0))
    free(first);
  else
    free(second);
}
