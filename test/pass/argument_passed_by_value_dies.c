// RUN: %cc -O0 %s %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s
#include "Inputs/probes.h"

struct Large {
  long values[6];
};

// The argument lies above the return address, where the compare for the locals does not reach.
__attribute__((noinline)) void migrate(struct Large particle) {
  int first = 0;
  int second = 0;
  touch(&first);
  touch(&second);
  post_on(&particle.values[5]);
}

// CHECK: variable 'particle' of migrate, 48 bytes, by return
// CHECK-NEXT: after
int main(void) {
  const struct Large leaving = {{0}};
  migrate(leaving);
  say("after");
}
