// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s
#include "Inputs/probes.h"

static void run(void) {
  for (int round = 1; round <= 2; ++round) {
    if (opaque(round) == 2) {
      int array[opaque(5)];
      post_on(&array[4]);
    }
    // The second round's array must not take the first round's block with it.
    post_on(__builtin_alloca(round));
    say("round");
  }
}

// CHECK-NOT: died
// CHECK: round
// CHECK-NEXT: array 'array' of run, 20 bytes, by block end
// CHECK-NEXT: round
// CHECK-NEXT: block '?' of run, 2 bytes, by return
// CHECK-NEXT: block '?' of run, 1 bytes, by return
// CHECK-NEXT: after
int main(void) {
  run();
  say("after");
}
