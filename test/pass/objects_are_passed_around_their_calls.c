// RUN: %cc -O0 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
#include "Inputs/probes.h"

static void inner(const int *buffer) { PMPI_Send(buffer); }
static void outer(const int *buffer) { inner(buffer + 1); }

static const int *either(const int *buffer) { return opaque(1) ? buffer : 0; }

static void nest(const int *older, int depth) {
  int own = 0;
  if (depth == 0)
    PMPI_Send(older);
  else
    nest(opaque(1) ? &own : older, depth - 1);
}

int main(void) {
  struct {
    int head;
    int tail[3];
  } whole;
  int array[4];

  // CHECK: count: 1
  // CHECK-NEXT: passed: variable 'whole' of main, 16 bytes, guarded, sure, offset 4
  PMPI_Send(whole.tail);

  // CHECK-NEXT: count: 1
  // CHECK-NEXT: passed: variable 'array[]' of main, 16 bytes, guarded, sure, offset 16
  const int *end = &array[4];
  PMPI_Send(end);

  // CHECK-NEXT: count: 1
  // CHECK-NEXT: passed: variable 'array[]' of main, 16 bytes, guarded, unsure, offset 4
  outer(array);

  // CHECK-NEXT: count: 1
  // CHECK-NEXT: passed: variable 'array[]' {{.*}} unsure
  PMPI_Send(either(array));

  // CHECK-NEXT: count: 2
  // CHECK-DAG: passed: variable 'array[]' {{.*}} unsure
  // CHECK-DAG: passed: variable 'whole' {{.*}} unsure
  PMPI_Send(opaque(1) ? array : &whole.head);

  // CHECK-NEXT: count: 10
  // CHECK-COUNT-8: passed: variable 'own' of nest, 4 bytes, guarded, unsure
  nest(0, 10);

  // CHECK-NEXT: count: 8
  // CHECK-COUNT-8: passed: variable '{{[a-i]}}' of main
  int a, b, c, d, e, f, g, h, i;
  const int *any = &a;
  any = &b, any = &c, any = &d, any = &e, any = &f, any = &g, any = &h, any = &i;
  PMPI_Send(any);

  // CHECK-NEXT: count: 0
  show_passed(0);
}
