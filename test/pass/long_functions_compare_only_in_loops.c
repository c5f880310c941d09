// RUN: %emit-ir -O2 %s | FileCheck %s --implicit-check-not="icmp uge"
#include "Inputs/probes.h"

#define ONCE                                                                                       \
  {                                                                                                \
    int local = 0;                                                                                 \
    post_on(&local);                                                                               \
  }
#define FOUR_TIMES(step) step step step step

// CHECK-LABEL: @sixteen(
// CHECK-COUNT-16: icmp uge
void sixteen(void) { FOUR_TIMES(FOUR_TIMES(ONCE)) }

// CHECK-LABEL: @sixty_four(
// CHECK-COUNT-64: call void @__reqsan_died({{.*}}) [[WARM:#[0-9]+]]
// CHECK: icmp uge
// CHECK: call void @__reqsan_died({{.*}}) [[COLD:#[0-9]+]]
void sixty_four(const volatile int *again) {
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(ONCE)))
  while (*again) ONCE
}

// CHECK-DAG: attributes [[WARM]] = { nomerge nounwind }
// CHECK-DAG: attributes [[COLD]] = { cold nomerge nounwind }
