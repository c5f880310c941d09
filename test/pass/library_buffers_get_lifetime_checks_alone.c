// RUN: %rules-in %s > %t.contracts
// RUN: %emit-ir %contracts=%t.contracts -D__REQSAN__ -I%S/../../include -O2 %s \
// RUN:   | FileCheck %s --implicit-check-not=compare_guards --implicit-check-not=passed_objects
// RUN: %clang -S -emit-llvm -O1 -Xclang -disable-llvm-passes %contracts=%t.contracts \
// RUN:   -D__REQSAN__ -I%S/../../include %s -o - | %opt -passes=reqsan-early -S \
// RUN:   | FileCheck %s --check-prefix=EARLY
#include <reqsan/reqsan.h>

// RULE: post declared reads=0 bytes=1 token=2
// RULE: post defined reads=0 bytes=1 token=2
// The attributes are true of the source, but not of what ReqSan makes of it.
__attribute__((pure)) int declared(__attribute__((noescape)) const void *buffer, int size, int id);

__attribute__((const, noinline)) static int defined(const void *buffer, int size, int id) {
  return 0;
}

__attribute__((pure, noinline)) static int annotated(const void *buffer) {
  reqsan_post(0, buffer, 1, REQSAN_READS, "annotated");
  return 0;
}

// CHECK-LABEL: @user(
// CHECK: notail call i32 @declared(
// CHECK: notail call {{.*}} @defined(
// CHECK: notail call {{.*}} @annotated(
// CHECK-COUNT-3: call void @__reqsan_died(
// EARLY-COUNT-3: call void @__reqsan_died(
void user(void) {
  int first = 0;
  int second = 0;
  int third = 0;
  (void)declared(&first, 1, 0);
  (void)defined(&second, 1, 0);
  (void)annotated(&third);
}

// CHECK: notail call void @__reqsan_post_by_contract(
// CHECK: notail call void @__reqsan_post(
