// RUN: %rules-in %s > %t.contracts
// RUN: %emit-ir %contracts=%t.contracts -g %s | FileCheck %s --check-prefixes=CHECK,DEBUG
// RUN: %emit-ir %contracts=%t.contracts %s | FileCheck %s --check-prefixes=CHECK,PLAIN
#include <stddef.h>

// CHECK: @reqsan.contract = {{.*}}, i8 1, i8 0 }
// CHECK: c"copy\00"
// CHECK: c"from\00"
// CHECK: @reqsan.contract{{.*}}, i8 2, i8 1 }
// CHECK: c"to\00"

// RULE: post copy reads=0 count=2 type=3 token=5
// RULE: post copy writes=1 count=2 type=*4 token=5
// RULE: complete copy token=5
// CHECK-LABEL: @copy(
// CHECK: [[COUNT:%.*]] = sext i32 %count to i64
// CHECK: [[TYPE:%.*]] = sext i32 %type to i64
// CHECK: @__reqsan_post_by_contract(ptr %plan, ptr %from, i64 [[COUNT]], i64 [[TYPE]],
// CHECK: icmp ne ptr %other_type, null
// CHECK: [[POINTER:%.*]] = ptrtoint ptr %other_type to i64
// CHECK: @__reqsan_post_by_contract(ptr %plan, ptr %to, i64 %{{.*}}, i64 [[POINTER]],
// CHECK: @__reqsan_complete(ptr %plan)
void copy(const void *from, void *to, int count, int type, const int *other_type, void *plan) {}

// RULE: post narrow reads=0 bytes=1 token=2
// CHECK-LABEL: @narrow(
// CHECK-DAG: inttoptr i64 %address to ptr
// CHECK-DAG: zext i16 %size to i64
// CHECK-DAG: sext i32 %handle to i64
void narrow(size_t address, unsigned short size, unsigned handle) {}

// RULE: post untouched reads=*0 bytes=*1 token=2
// CHECK-LABEL: @untouched(
// CHECK: load ptr, ptr %buffer,
// DEBUG: load i64, ptr %size,
// PLAIN: load i32, ptr %size,
void untouched(void **buffer, const size_t *size, int *handle) {}

// RULE: complete touched token=*0
// CHECK-LABEL: @touched(
// CHECK: load i32, ptr %handle,
void touched(int *handle) { *handle = 0; }

// RULE: release public_name pointer=0
// CHECK-LABEL: @inner_name(
// CHECK: @__reqsan_release(ptr %block)
void inner_name(void *block) {}
void public_name(void *block) __attribute__((weak, alias("inner_name")));
