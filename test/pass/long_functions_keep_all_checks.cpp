// RUN: %cc -O0 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not='{{died:|clobbered:|passed:}}'
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not='{{died:|clobbered:|passed:}}'
// RUN: %emit-ir -O2 %s | FileCheck %s --check-prefix=IR --implicit-check-not='icmp uge'
#include "Inputs/ballast.h"

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

// IR-DAG: @__reqsan_take_steps
// IR-DAG: @__reqsan_died_in_list
// IR-DAG: @__reqsan_pass_object

__attribute__((noinline)) static void run(int way) {
  int outer = 0;
  PMPI_Isend(&outer);
  BALLAST
  if (opaque(0) != 0) {
    OFTEN(BLOCK(int ballast[opaque(1)], touch))
  }
  if (way == 0) {
    int early = 0;
    int late = 0;
    int array[opaque(3)];
    PMPI_Isend(&early);
    post_on(&late);
    PMPI_Isend(array);
  }
  if (way == 1) {
    int row[2];
    PMPI_Send(row + 1);
    show_passed(nullptr);
    row[opaque(2)] = 0;
  }
  if (way == 2) {
    int thrown_early = 0;
    int thrown_late = 0;
    PMPI_Isend(&thrown_early);
    post_on(&thrown_late);
    fail();
  }
}

int main() {
  // CHECK: died: array 'array' of run, 12 bytes, by block end
  // CHECK-NEXT: died: variable 'late' of run, 4 bytes, by block end
  // CHECK-NEXT: died: variable 'early' of run, 4 bytes, by block end
  // CHECK-NEXT: died: variable 'outer' of run, 4 bytes, by return
  run(0);

  // CHECK-NEXT: count: 1
  // CHECK-NEXT: passed: variable 'row[]' of run, 8 bytes, guarded, sure, offset 4
  // CHECK-NEXT: count: 0
  // CHECK-NEXT: clobbered: 'row', 8 bytes, after
  // CHECK-NEXT: died: variable 'outer' of run, 4 bytes, by return
  run(1);

  // CHECK-DAG: died: variable 'thrown_early' of run, 4 bytes, by exception
  // CHECK-DAG: died: variable 'thrown_late' of run, 4 bytes, by exception
  // CHECK-DAG: died: variable 'outer' of run, 4 bytes, by exception
  // CHECK: caught
  try {
    run(2);
  } catch (int) {
    say("caught");
  }
}
