// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
#include "Inputs/probes.h"

#include <alloca.h>

static void scopes(int length) {
  const char *pointer;
  {
    char ended[4];
    pointer = ended;
  }
  {
    char ended_array[length];
    pointer = ended_array;
  }
  char live[length];
  {
    char inner[length];
    touch(inner);
  }
  if (opaque(0)) pointer = alloca(length);
  pointer = live;
  // CHECK: passed: array 'live[]' of scopes, 9 bytes, guarded, unsure, offset 0
  PMPI_Send(pointer);
  char not_yet[4];
  pointer = not_yet;
}

static void earlier_instance(int length) {
  const char *first = 0;
  for (int round = 0; round < 2; ++round) {
    const char *block = alloca(length);
    if (round == 0) first = block;
    // CHECK-COUNT-2: passed: block {{.*}} unsure
    PMPI_Send(first);
  }
}

int main(void) {
  scopes(opaque(9));
  earlier_instance(opaque(9));
}
