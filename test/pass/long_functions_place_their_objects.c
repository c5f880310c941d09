// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --check-prefixes=CHECK,APART
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --check-prefixes=CHECK,SHARED
// RUN: %if gdb %{ %gdb -ex 'break say' -ex run -ex up -ex 'info locals' %t \
// RUN:   | FileCheck %s --check-prefix=GDB %}
#include "Inputs/ballast.h"

#include <stdint.h>
#include <stdio.h>

struct Large {
  long values[4];
};

static volatile uintptr_t first_place;
static volatile uintptr_t second_place;

__attribute__((noinline)) static void run(struct Large copy) {
  int outer = 42;
  BALLAST {
    // CHECK: passed: variable 'first[]' of run, 12 bytes, guarded, sure, offset 8
    // CHECK: passed: variable 'outer' of run, 4 bytes, guarded, sure, offset 0
    // CHECK: passed: variable 'copy' of run, 32 bytes, guarded, sure, offset 0
    _Alignas(256) int first[3] = {5, 6, 7};
    int late = 8;
    PMPI_Send(&first[2]);
    PMPI_Send(&outer);
    PMPI_Send(&copy);
    touch(&late);
    first_place = (uintptr_t)first;
    // GDB-DAG: {{^}}first = {5, 6, 7}
    // GDB-DAG: {{^}}late = 8
    // GDB-DAG: {{^}}outer = 42
    say("stop");
  }
  {
    // An index that is no constant is passed by the function itself.
    // CHECK: passed: variable 'second[]' of run, 12 bytes, guarded, sure, offset 4
    _Alignas(256) int second[3] = {0};
    PMPI_Send(&second[opaque(1)]);
    second_place = (uintptr_t)second;
  }
  // CHECK-NEXT: count: 0
  show_passed(NULL);
  // CHECK-NEXT: 42 4, misaligned by 0
  printf("%d %ld, misaligned by %d\n", outer, copy.values[3], (int)(first_place % 256));
  // APART-NEXT: apart
  // SHARED-NEXT: shared
  puts(first_place == second_place ? "shared" : "apart");
}

int main(void) { run((struct Large){{1, 2, 3, 4}}); }
