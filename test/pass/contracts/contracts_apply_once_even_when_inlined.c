// RUN: %rules-in %s > %t.contracts
// RUN: env REQSAN_CONTRACTS=%t.contracts::%t.contracts %emit-ir -O2 -g %s > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: env REQSAN_CONTRACTS=%t.contracts %emit-ir -O2 %t.ll | FileCheck %s
// RUN: %clang -S -emit-llvm -g -O2 -Xclang -disable-llvm-passes %contracts=%t.contracts %s -o - \
// RUN:   | %opt -passes='reqsan-early,default<O2>' -S \
// RUN:   | FileCheck %s --implicit-check-not=dependent-libraries
// RUN: %clang -S -emit-llvm -g -O2 -Xclang -disable-llvm-passes %s -o - \
// RUN:   | env REQSAN_CONTRACTS=%t.contracts %opt -passes='reqsan-early,default<O2>' -S \
// RUN:   | FileCheck %s

// CHECK: call void @__reqsan_complete(ptr %{{.*}}) {{.*}}!dbg [[CALL:![0-9]+]]
// CHECK-NOT: call void @__reqsan_complete
// CHECK: [[FINISH:![0-9]+]] = distinct !DISubprogram(name: "finish"
// RULE: complete finish token=0
// CHECK: [[CALL]] = !DILocation(line: [[#@LINE+1]], scope: [[FINISH]], inlinedAt:
static inline __attribute__((always_inline)) void finish(void *plan) {}

void user(void *plan) { finish(plan); }
