// RUN: %emit-ir -O2 %s | FileCheck %s
// LLVM 22 tells a capture by the result from other captures, and leaves it to us to follow it.
void keep(int *address);

__attribute__((noinline)) int *next(int *address) { return address + 1; }

// CHECK-LABEL: @through_result(
// CHECK: call void @__reqsan_died(ptr {{.*}}%pair,
void through_result(void) {
  int pair[2];
  keep(next(pair));
}
