// RUN: %emit-ir -O2 %s | FileCheck %s
#include "Inputs/probes.h"

// CHECK: @__reqsan_died_sized(ptr %huge, ptr {{.*}}, i64 5368709120)
void too_large_for_the_info(void) {
  char huge[5UL << 30];
  post_on(huge);
}
