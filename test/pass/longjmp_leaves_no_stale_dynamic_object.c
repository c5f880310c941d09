// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s
#include "Inputs/probes.h"

#include <setjmp.h>
#include <string.h>

static jmp_buf on_error;

__attribute__((noinline)) static void overwrite_stack(void) {
  char junk[4096];
  memset(junk, 0xff, sizeof junk);
  touch(junk);
}

// CHECK: array 'kept' of main, 8 bytes
int main(void) {
  char kept[opaque(8)];
  post_on(kept);
  if (setjmp(on_error) == 0) {
    char abandoned[opaque(512)];
    char abandoned_too[opaque(512)];
    touch(abandoned);
    touch(abandoned_too);
    longjmp(on_error, 1);
  }
  overwrite_stack();
}
