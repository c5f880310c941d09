// RUN: %cc -fcommon -O2 %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
// RUN: %cc -fcommon -O2 -g %s %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
#include "Inputs/probes.h"

int common[4];

int main(void) {
  {
    // CHECK: passed: global 'kept[]' of main, 8 bytes
    static int kept[2];
    PMPI_Send(kept);
  }
  // CHECK: passed: global 'kept' of main, 4 bytes
  static int kept;
  PMPI_Send(&kept);
  PMPI_Send(common);
}
