; RUN: %opt -passes=reqsan-early,reqsan-late -S %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @__reqsan_access'
target triple = "x86_64-pc-linux-gnu"

; CHECK: call void @__reqsan_access({{.*}}, i64 8, i1 zeroext false)
; CHECK: call void @__reqsan_access({{.*}}, i64 0, i1 zeroext false)
; CHECK: [[FIRST:%.*]] = select i1 %{{.*}}, i64 8, i64 0
; CHECK: call void @__reqsan_access({{.*}}, i64 [[FIRST]], i1 zeroext true)
; CHECK: [[SECOND:%.*]] = select i1 %{{.*}}, i64 8, i64 0
; CHECK: call void @__reqsan_access({{.*}}, i64 [[SECOND]], i1 zeroext true)
define void @copy(ptr %to, ptr %from, <2 x i1> %mask) "reqsan-accesses" {
  %lanes = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr %from, i32 8, <2 x i1> <i1 1, i1 0>, <2 x i64> poison)
  call void @llvm.masked.store.v2i64.p0(<2 x i64> %lanes, ptr %to, i32 8, <2 x i1> %mask)
  ret void
}
