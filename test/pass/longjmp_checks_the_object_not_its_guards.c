// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=clobbered
#include "Inputs/probes.h"

#include <setjmp.h>

int main(void) {
  static jmp_buf target;
  if (setjmp(target) == 0) {
    // CHECK: died: variable 'left' of main, 12 bytes, by longjmp
    int left[3];
    PMPI_Isend(&left[2]);
    longjmp(target, 1);
  }
}
