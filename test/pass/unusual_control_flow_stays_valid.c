// RUN: %emit-ir -O0 -g -fexceptions -fopenmp %s | FileCheck %s
// RUN: %emit-ir -O3 -g -fexceptions -fopenmp -fsanitize=address %s | FileCheck %s
// RUN: %bare-cc -Os -fexceptions -fopenmp -fsanitize=thread -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/probes.h"

// CHECK-LABEL: @computed_goto(
// CHECK: @__reqsan_died(
void computed_goto(int which) {
  static const void *const targets[] = {&&first, &&second};
  int object = 0;
  goto *targets[which];
first:
  PMPI_Isend(&object);
  goto *targets[opaque(which)];
second:
  post_on(&which);
}

// CHECK-LABEL: @asm_goto(
// CHECK: @__reqsan_died(
void asm_goto(void) {
  int object = 0;
  PMPI_Isend(&object);
  __asm__ goto("" : : "r"(&object) : "memory" : out);
  say("fell through");
out:
  say("out");
}

// CHECK-LABEL: @statement_expression(
// CHECK: @__reqsan_died_sized(
int statement_expression(int length) {
  return opaque(({
    int array[length];
    post_on(array);
    if (opaque(0)) return 0;
    array[0];
  }));
}

// CHECK-LABEL: @bypassed_declaration(
// CHECK: @__reqsan_died(
void bypassed_declaration(int which) {
  if (which) goto inside;
  {
    int object;
    say("declared");
  inside:
    PMPI_Isend(&object);
  }
}

// CHECK-LABEL: @parallel_region(
// CHECK: @__reqsan_died_sized(
void parallel_region(int length) {
  int shared[length];
#pragma omp parallel for firstprivate(shared)
  for (int i = 0; i < length; ++i) {
    int item = shared[i];
    PMPI_Isend(&item);
  }
}
