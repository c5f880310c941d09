// RUN: cd %S && %cc -O0 -g descriptions_follow_the_source.cpp %fake-runtime -o %t
// RUN: %t | FileCheck %s -DFOLDER=%S --check-prefixes=CHECK,DEBUG
// RUN: cd %S && %cc -O2 -g descriptions_follow_the_source.cpp %fake-runtime -o %t
// RUN: %t | FileCheck %s -DFOLDER=%S --check-prefixes=CHECK,DEBUG
// RUN: %cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %bare-cc -O2 %s %fake-runtime -o %t && %t | FileCheck %s --check-prefix=BARE
#include "Inputs/probes.h"

namespace {

void post_on_reference(const long &value) { post_on(&value); }

template <class Number> struct Solver {
  static void exchange(Number parameter) {
    // CHECK: temporary '?' of exchange, 8 bytes, by block end
    post_on_reference(1);
    {
      // CHECK-NEXT: variable 'inner' of exchange, 12 bytes, by block end
      // DEBUG-SAME: at [[FOLDER]]/descriptions_follow_the_source.cpp:[[@LINE+2]]
      // PLAIN-SAME: at ?:0
      Number inner[3];
      post_on(inner);
    }
    // CHECK-NEXT: variable 'outer' of exchange, 4 bytes, by return
    // BARE: temporary '?' of exchange, 4 bytes, by return
    Number outer = 0;
    post_on(&outer);
    // CHECK-NEXT: variable 'parameter' of exchange, 4 bytes, by return
    post_on(&parameter);
  }
};

} // namespace

int main() {
  Solver<int>::exchange(1);
  // CHECK-NEXT: after
  say("after");
}
