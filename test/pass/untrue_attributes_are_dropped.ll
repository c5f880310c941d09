; RUN: %opt -passes=reqsan-late -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@published = global ptr null

; CHECK: define void @may_meet_a_thread() [[DROPPED:#[0-9]+]]
; CHECK: call void @__reqsan_died
define void @may_meet_a_thread() nofree nounwind willreturn memory(write, inaccessiblemem: none) {
  %object = alloca i32
  store atomic ptr %object, ptr @published seq_cst, align 8
  ret void
}

; CHECK: define void @cannot_see_a_post() [[KEPT:#[0-9]+]]
; CHECK-NOT: call void @__reqsan_died
define void @cannot_see_a_post() nosync nounwind memory(write, inaccessiblemem: none) {
  %object = alloca i32
  store ptr %object, ptr @published
  ret void
}

; CHECK: attributes [[DROPPED]] = { nounwind "reqsan-finished" }
; CHECK: attributes [[KEPT]] = { nosync nounwind memory(
