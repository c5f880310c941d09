// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
#include "../Inputs/probes.h"

#include <alloca.h>

struct Large {
  char bytes[40];
};

static void post(const void *buffer) { PMPI_Isend(buffer); }

// The optimiser sees the whole loop, and could drop its last round.
static void packing_loop(void) {
  int packed[6];
  for (int i = 0; i <= 6; ++i) packed[i] = i;
  post(packed);
}

static void blocking_only(int index) {
  char odd[3];
  odd[index] = 0;
  PMPI_Send(odd);
}

static void variable_length(int length) {
  char unguarded[length];
  touch(unguarded);
  short array[length];
  array[length] = 0;
  post(array);
}

static void from_alloca(int length) {
  char *block = alloca(length);
  block[-1] = 0;
  post(block);
}

static void by_value(struct Large copy, int index) {
  ((char *)&copy)[index] = 0;
  post(&copy);
}

int main(void) {
  // CHECK: clobbered: 'packed', 24 bytes, after
  // CHECK-NEXT: died: variable 'packed' of packing_loop, 24 bytes
  packing_loop();
  // CHECK: clobbered: 'odd', 3 bytes, after
  blocking_only(opaque(3));
  // CHECK: clobbered: 'odd', 3 bytes, after
  blocking_only(opaque(3 + 31));
  // CHECK: clobbered: 'odd', 3 bytes, before
  blocking_only(opaque(-32));
  blocking_only(opaque(2));
  // CHECK: clobbered: 'array', 10 bytes, after
  // CHECK-NEXT: died: array 'array' of variable_length, 10 bytes
  variable_length(opaque(5));
  // CHECK: clobbered: '?', 7 bytes, before
  from_alloca(opaque(7));
  // CHECK: clobbered: 'copy', 40 bytes, after
  // CHECK-NEXT: died: variable 'copy' of by_value, 40 bytes
  by_value((struct Large){0}, opaque(40));
}
