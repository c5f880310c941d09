// RUN: %emit-ir -O2 %s | FileCheck %s --check-prefixes=CHECK,GROUP
// RUN: %emit-ir -O2 -fsanitize=safe-stack %s | FileCheck %s --check-prefixes=CHECK,APART
#include "Inputs/probes.h"

// CHECK: @__reqsan_clear_range = external thread_local(initialexec)

// CHECK-LABEL: @single(
// CHECK: [[TOP:%.+]] = getelementptr i8, ptr %only, i64 39
// CHECK-NEXT: [[NUMBER:%.+]] = ptrtoint ptr [[TOP]]
// CHECK-NEXT: [[ADDRESS:%.+]] = call i64 asm "", "=r,0"(i64 [[NUMBER]])
// CHECK-NEXT: [[BEGIN:%.+]] = load i64, ptr @__reqsan_clear_range, {{.*}} !nosanitize
// CHECK-NEXT: [[OFFSET:%.+]] = sub i64 [[ADDRESS]], [[BEGIN]]
// CHECK-NEXT: [[SIZE:%.+]] = load i64, {{.*}}@__reqsan_clear_range, i64 8){{.*}} !nosanitize
// CHECK-NEXT: [[SLOW:%.+]] = icmp uge i64 [[OFFSET]], [[SIZE]]
// CHECK-NEXT: br i1 [[SLOW]], label %reqsan.slow, {{.*}} !prof
// CHECK: notail call void @__reqsan_died(ptr %only, {{.*}}) [[DIED:#[0-9]+]]
void single(void) {
  int only[10];
  post_on(only);
}

// CHECK-LABEL: @three(
// GROUP: @llvm.addressofreturnaddress
// GROUP: icmp
// GROUP-NOT: icmp
// GROUP: @__reqsan_died(ptr %third,
// GROUP-NEXT: @__reqsan_died(ptr %second,
// GROUP-NEXT: @__reqsan_died(ptr %first,
// GROUP-NOT: icmp
// APART-NOT: @llvm.addressofreturnaddress
// APART-COUNT-3: icmp uge
// CHECK: ret void
void three(void) {
  int first = 0;
  int second = 0;
  int third = 0;
  post_on(&first);
  post_on(&second);
  post_on(&third);
}

// The early phase takes the buffers, and the late phase the other variable.
// CHECK-LABEL: @of_both_phases(
// GROUP: br i1 {{.*}}, label %reqsan.clobbered
// GROUP: @__reqsan_guard_changed(ptr {{.*}}%second,
// GROUP-NEXT: @__reqsan_guard_changed(ptr {{.*}}%first,
// GROUP: icmp uge
// GROUP-NOT: icmp
// GROUP: @__reqsan_died(ptr %third,
// GROUP-NEXT: @__reqsan_died(ptr {{.*}}%second,
// GROUP-NEXT: @__reqsan_died(ptr {{.*}}%first,
// GROUP-NOT: icmp
// GROUP-COUNT-3: @llvm.lifetime.end
// APART-COUNT-3: icmp uge
// CHECK: ret void
void of_both_phases(void) {
  int first = 0;
  int second = 0;
  int third = 0;
  PMPI_Isend(&first);
  PMPI_Isend(&second);
  post_on(&third);
}

// CHECK: attributes [[DIED]] = { cold nomerge nounwind }
