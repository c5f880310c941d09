// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --check-prefixes=CHECK,SCOPES
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --check-prefixes=CHECK,SCOPES
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s
#include "Inputs/probes.h"

#include <setjmp.h>

static jmp_buf on_error;

__attribute__((always_inline)) static inline void ask(void) {
  int reply = 0;
  PMPI_Isend(&reply);
  longjmp(on_error, 1);
}

// CHECK: 'reply' of ask, 4 bytes, by longjmp
// CHECK-NEXT: left the inlined function
static void from_inlined_function(void) {
  if (setjmp(on_error) == 0) ask();
  say("left the inlined function");
}

// SCOPES-NEXT: 'inner' of from_block, 4 bytes, by longjmp
// CHECK: left the block
static void from_block(void) {
  if (setjmp(on_error) == 0) {
    int inner = 0;
    post_on(&inner);
    longjmp(on_error, 1);
  }
  say("left the block");
}

// In C, `later` lives from the top of its block. Nor may `scratch` die in its slot.
// CHECK-NOT: 'later'
// CHECK: handling
// CHECK-NEXT: still in scope
// CHECK-NEXT: 'later' of within_block, 64 bytes, by return
static void within_block(void) {
  if (setjmp(on_error) != 0) {
    say("handling");
    {
      char scratch[64];
      touch(scratch);
    }
    say("still in scope");
    return;
  }
  char later[64];
  post_on(later);
  longjmp(on_error, 1);
}

int main(void) {
  from_inlined_function();
  from_block();
  within_block();
}
