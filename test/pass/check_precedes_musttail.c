// RUN: %emit-ir -O0 %s | FileCheck %s
// RUN: %emit-ir -O2 -fexceptions %s | FileCheck %s
#include "Inputs/probes.h"

// CHECK: @__reqsan_died(ptr %value.addr,
// CHECK: musttail call i32 @opaque
// CHECK-NEXT: ret i32
int forward(int value) {
  post_on(&value);
  __attribute__((musttail)) return opaque(value);
}
