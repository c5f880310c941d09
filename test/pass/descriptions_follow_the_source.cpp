// RUN: cd %S && %cc -O0 -g descriptions_follow_the_source.cpp %stand-in -o %t
// RUN: %t | FileCheck %s -DFOLDER=%S --check-prefixes=CHECK,DEBUG
// RUN: cd %S && %cc -O2 -g descriptions_follow_the_source.cpp %stand-in -o %t
// RUN: %t | FileCheck %s -DFOLDER=%S --check-prefixes=CHECK,DEBUG
// RUN: %cc -O2 %s %stand-in -o %t && %t | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %bare-cc -O2 %s %stand-in -o %t && %t | FileCheck %s --check-prefix=BARE
#include "Inputs/probes.h"

namespace {

void lend_reference(const long &value) { lend(&value); }

template <class Number> struct Solver {
  static void exchange(Number parameter) {
    // CHECK: temporary '?' of exchange, 8 bytes, by block end
    lend_reference(1);
    {
      // CHECK-NEXT: variable 'inner' of exchange, 12 bytes, by block end
      // DEBUG-SAME: at [[FOLDER]]/descriptions_follow_the_source.cpp:[[@LINE+2]]
      // PLAIN-SAME: at ?:0
      Number inner[3];
      lend(inner);
    }
    // CHECK-NEXT: variable 'outer' of exchange, 4 bytes, by return
    // BARE: temporary '?' of exchange, 4 bytes, by return
    Number outer = 0;
    lend(&outer);
    // CHECK-NEXT: variable 'parameter' of exchange, 4 bytes, by return
    lend(&parameter);
  }
};

} // namespace

int main() {
  Solver<int>::exchange(1);
  // CHECK-NEXT: after
  say("after");
}
