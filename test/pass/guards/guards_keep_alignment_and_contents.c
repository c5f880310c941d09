// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
#include "../Inputs/probes.h"

#include <stdint.h>
#include <stdio.h>

struct Wide {
  _Alignas(128) int values[32];
};

static void show_misalignment(const void *volatile address, uintptr_t alignment) {
  printf("misaligned by %d\n", (int)((uintptr_t)address % alignment));
}

__attribute__((noinline)) static void by_value(struct Wide copy) {
  // CHECK: 'copy' of by_value, 128 bytes, guarded
  // CHECK-NEXT: misaligned by 0
  // CHECK-NEXT: 3 to 9
  PMPI_Send(&copy);
  show_misalignment(&copy, 128);
  printf("%d to %d\n", copy.values[0], copy.values[31]);
}

int main(void) {
  by_value((struct Wide){{[0] = 3, [31] = 9}});

  // CHECK: 'page[]' of main, 5 bytes, guarded
  // CHECK-NEXT: misaligned by 0
  _Alignas(4096) char page[5];
  PMPI_Send(page);
  show_misalignment(page, 4096);

  // CHECK: 'rows[]' of main, 384 bytes, guarded
  // CHECK-NEXT: misaligned by 0
  struct Wide rows[opaque(3)];
  PMPI_Send(rows);
  show_misalignment(rows, 128);
}
