; RUN: %opt -mtriple=x86_64-pc-linux-gnu -passes=reqsan-early,reqsan-late -S %s | FileCheck %s
; RUN: %opt -mtriple=nvptx64-nvidia-cuda -passes=reqsan-early,reqsan-late -S %s \
; RUN:   | FileCheck %s --check-prefix=DEVICE --implicit-check-not=reqsan
declare void @MPI_Isend(ptr)

; CHECK: define void @bare(
; CHECK-NOT: reqsan
define void @bare() naked {
  %object = alloca i32
  call void @MPI_Isend(ptr %object)
  ret void
}

; CHECK: define void @ordinary(
; CHECK: call void @__reqsan_died
; DEVICE: define void @ordinary(
define void @ordinary() {
  %object = alloca i32
  call void @MPI_Isend(ptr %object)
  ret void
}
