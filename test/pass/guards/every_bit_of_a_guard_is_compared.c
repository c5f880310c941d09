// Objects that die together share one compare, whose form depends on their alignment and on AVX.
// RUN: %cc -O0 %s %fake-runtime -o %t && %t | grep clobbered | uniq -c | FileCheck %s
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | grep clobbered | uniq -c | FileCheck %s
// RUN: %cc -O2 -mavx %s %fake-runtime -o %t
// RUN: %if avx %{ %t | grep clobbered | uniq -c | FileCheck %s %}
#include "../Inputs/probes.h"

enum { kGuardSize = 32 };

__attribute__((noinline)) static void flip(int object, int offset, int bit) {
  char odd[5];
  char even[16];
  PMPI_Isend(odd);
  PMPI_Isend(even);
  volatile char *bytes = object == 0 ? odd : even;
  bytes[offset] = (char)(bytes[offset] ^ 1 << bit);
}

static void flip_each_bit(int object, int guard) {
  for (int bit = 0; bit < 8 * kGuardSize; ++bit) flip(object, guard + bit / 8, bit % 8);
}

// CHECK: 256 clobbered: 'odd', 5 bytes, before
// CHECK-NEXT: 256 clobbered: 'odd', 5 bytes, after
// CHECK-NEXT: 256 clobbered: 'even', 16 bytes, before
// CHECK-NEXT: 256 clobbered: 'even', 16 bytes, after
// CHECK-NOT: {{.}}
int main(void) {
  flip_each_bit(0, -kGuardSize);
  flip_each_bit(0, 5);
  flip_each_bit(1, -kGuardSize);
  flip_each_bit(1, 16);
}
