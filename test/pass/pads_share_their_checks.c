// RUN: %emit-ir -O2 -fexceptions %s | FileCheck %s
// RUN: %emit-ir -O2 %s | FileCheck %s --check-prefix=NOUNWIND --implicit-check-not=personality
#include "Inputs/probes.h"

// CHECK: define {{.*}} @nested() {{.*}} personality ptr @__gcc_personality_v0
// NOUNWIND: call void @__reqsan_died
// CHECK: invoke void @post_on(ptr {{.*}}%outer)
// CHECK-NEXT: unwind label %[[OUTER_PAD:.+]]
// CHECK: invoke void @post_on(ptr {{.*}}%inner)
// CHECK-NEXT: unwind label %[[INNER_PAD:.+]]
// CHECK: invoke void @say
// CHECK-NEXT: unwind label %[[OUTER_PAD]]

// Each object has one check on the way out, with no compare.
// CHECK: resume
// CHECK-NOT: {{icmp|@__reqsan_died}}
// CHECK: @__reqsan_died(ptr %outer,
// CHECK-NOT: {{icmp|@__reqsan_died}}
// CHECK: {{^}}[[OUTER_PAD]]:
// CHECK-NOT: {{icmp|@__reqsan_died}}
// CHECK: @__reqsan_died(ptr %inner,
// CHECK-NOT: {{icmp|@__reqsan_died}}
// CHECK: {{^}}[[INNER_PAD]]:
// CHECK-NOT: {{icmp|call void @__reqsan_died}}
void nested(void) {
  int outer = 0;
  post_on(&outer);
  {
    int inner = 0;
    post_on(&inner);
  }
  say("after");
}
