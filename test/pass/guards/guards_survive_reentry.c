// RUN: %cc -O0 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
// RUN: %bare-cc -O0 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
#include "../Inputs/probes.h"

#include <string.h>

static inline __attribute__((always_inline)) void scribble(void) {
  char other[256];
  memset(other, 1, sizeof other);
  touch(other);
}

int main(void) {
  // CHECK-COUNT-2: 16 bytes, guarded
  for (int round = 0; round < opaque(2); ++round) {
    {
      int each_round[4];
      PMPI_Send(each_round);
    }
    scribble();
  }

  // A declaration that a goto bypasses gets no lifetime markers.
  // CHECK-COUNT-2: 20 bytes, guarded
  int rounds = 0;
again:
  if (opaque(rounds) == 1) goto inside;
  {
    int bypassed[5];
  inside:
    PMPI_Send(bypassed);
  }
  scribble();
  if (++rounds < 2) goto again;
}
