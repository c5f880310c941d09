// RUN: %cc -O0 -c -DOTHER_FILE %s -o %t.o
// RUN: %cc -O0 %s %t.o %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
// RUN: %cc -O2 -g %s %t.o %fake-runtime -o %t && %t | FileCheck %s --implicit-check-not=passed:
#ifdef OTHER_FILE
int complete[4], incomplete[4], single[4], flexible[4], marker[4];
thread_local int foreign[3];
#else
#include "Inputs/probes.h"

struct Flexible {
  int count;
  int values[];
};

extern int complete[4], incomplete[], single[1];
extern Flexible flexible;
extern char marker;
extern thread_local int foreign[3];

namespace space {
inline double shared;
} // namespace space
static int mostly_zero[100] = {1, 2};
thread_local int own[2];
[[gnu::weak]] int replaceable[4];
[[gnu::section("table")]] int row[4];

int main() {
  // CHECK: passed: global 'complete[]' of ?, 16 bytes, bare, sure, offset 16
  PMPI_Send(&complete[4]);
  // CHECK: passed: global 'shared' of ?, 8 bytes, bare, sure
  PMPI_Send(&space::shared);
  // CHECK: passed: global 'mostly_zero[]' of ?, 400 bytes
  PMPI_Send(mostly_zero);
  // CHECK: passed: global 'own[]' of ?, 8 bytes, bare, sure, offset 4
  PMPI_Send(&own[1]);
  // CHECK: passed: global 'foreign[]' of ?, 12 bytes, bare, {{.*}}sure, offset 0
  PMPI_Send(foreign);
  // CHECK: passed: global 'kept[]' of {{.*}}, 10 bytes
  static short kept[5];
  PMPI_Send(kept);
  // CHECK: passed: global '"hello"[]' of ?, 6 bytes
  PMPI_Send("hello");

  PMPI_Send(incomplete);
  PMPI_Send(single);
  PMPI_Send(&flexible);
  PMPI_Send(&marker);
  PMPI_Send(replaceable);
  PMPI_Send(row);
}
#endif
