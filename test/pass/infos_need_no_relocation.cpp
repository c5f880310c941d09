// Two copies of an inline function meet in one library, and the linker discards one.
// RUN: %cc -O2 -fno-exceptions -fPIC -fdata-sections -c %s -DENTRY=first -o %t.first.o
// RUN: %cc -O2 -fno-exceptions -fPIC -fdata-sections -c %s -DENTRY=second -o %t.second.o
// RUN: %clang -shared -Wl,--gc-sections,-z,text %t.first.o %t.second.o -o %t.so
// RUN: llvm-readelf --sections %t.first.o | FileCheck %s --implicit-check-not=.data
// RUN: llvm-strings %t.so | FileCheck %s --check-prefix=LINKED
#include "Inputs/probes.h"

// CHECK: .rodata..Lreqsan.info
// LINKED: shared_variable
// LINKED-NOT: shared_variable
[[gnu::noinline]] inline void shared() {
  int shared_variable = 0;
  post_on(&shared_variable);
}

void ENTRY() { shared(); }
