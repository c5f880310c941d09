// RUN: %cc -O0 %s %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s
#include "Inputs/probes.h"

namespace {

[[gnu::noinline]] void without_cleanups() {
  int innermost = 0;
  post_on(&innermost);
  fail();
}

// A parameter has no cleanup, so Clang lets other exceptions skip this frame's pad.
[[gnu::noinline]] void catches_another_type(int middle) {
  post_on(&middle);
  try {
    without_cleanups();
  } catch (long) {
    say("wrong handler");
  }
}

[[gnu::always_inline]] inline void inlined_into_the_handler() {
  int posted = 0;
  PMPI_Isend(&posted);
  catches_another_type(0);
}

} // namespace

// CHECK: 'innermost' of without_cleanups, 4 bytes, by exception
// CHECK-NEXT: 'middle' of catches_another_type, 4 bytes, by exception
// CHECK-NEXT: 'posted' of inlined_into_the_handler, 4 bytes, by exception
// CHECK-NEXT: caught
// CHECK-NEXT: 'in_handler' of main, 4 bytes, by block end
int main() {
  try {
    inlined_into_the_handler();
  } catch (int) {
    int in_handler = 0;
    post_on(&in_handler);
    say("caught");
  }
  say("after");
}
