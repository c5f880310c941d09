// REQUIRES: gdb
// DEFINE: %{debug} = %gdb -ex 'break say' -ex run -ex up -ex 'info args' -ex 'info locals' %t
// RUN: %cc -O0 -g %s %fake-runtime -o %t && %{debug} | FileCheck %s --check-prefixes=CHECK,VLA
// RUN: %cc -O2 -g %s %fake-runtime -o %t && %{debug} | FileCheck %s
// Where it tracks assignments, Clang loses variable-length arrays even without the pass.
// RUN: %cc -O2 -g -Xclang -fexperimental-assignment-tracking=disabled %s %fake-runtime -o %t
// RUN: %{debug} | FileCheck %s --check-prefixes=CHECK,VLA
#include "../Inputs/probes.h"

#include <stdio.h>

struct Large {
  long values[4];
};

// CHECK-COUNT-4: guarded, sure
// CHECK-DAG: {{^}}copy = {values = {1, 2, 3, 4}}
// CHECK-DAG: {{^}}scalar = 42
// CHECK-DAG: {{^}}aligned = {5, 6, 7}
// VLA-DAG: {{^}}variable = {8, 9}
__attribute__((noinline)) void inspect(struct Large copy, int length) {
  int scalar = 42;
  _Alignas(64) int aligned[3] = {5, 6, 7};
  int variable[length];
  variable[0] = 8;
  variable[1] = 9;
  PMPI_Send(&copy);
  PMPI_Send(&scalar);
  PMPI_Send(aligned);
  PMPI_Send(variable);
  fflush(stdout);
  say("stop");
  touch(variable);
  opaque(length);
}

int main(void) { inspect((struct Large){{1, 2, 3, 4}}, opaque(2)); }
