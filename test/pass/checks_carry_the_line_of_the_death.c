// RUN: %emit-ir -O2 -g %s | FileCheck %s
#include "Inputs/probes.h"

// CHECK: @__reqsan_died(ptr %inner, {{.*}} !dbg [[BRACE:![0-9]+]]
void block(void) {
  {
    int inner = 0;
    post_on(&inner);
    // CHECK: [[BRACE]] = !DILocation(line: [[@LINE+1]],
  }
  say("after");
}
