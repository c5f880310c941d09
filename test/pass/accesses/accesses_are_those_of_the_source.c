// RUN: %clang -c %S/../Inputs/access_map.c -o %t.o
// RUN: %cc %accesses -O0 -g %s %t.o %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc %accesses -O2 %s %t.o %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc %accesses -O2 -fno-builtin %s %t.o %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc %accesses -O2 -D_FORTIFY_SOURCE=2 %s %t.o %fake-runtime -o %t && %t | FileCheck %s
#include "../Inputs/access_map.h"

#include <string.h>

typedef short Three __attribute__((ext_vector_type(3)));
typedef short Four __attribute__((ext_vector_type(4)));
struct Large {
  long words[3];
};

int sink;
Three three;

__attribute__((noinline)) void take(struct Large copy) { sink = (int)copy.words[0]; }

int main(void) {
  int *ints = (int *)arena;
  // CHECK: scalars: rrrr....wwww|
  ints[2] = ints[0];
  show("scalars");
  // CHECK-NEXT: not taken: |
  int best = 0;
  if (hidden(0)) best = ints[0];
  sink = best;
  show("not taken");
  // CHECK-NEXT: cast to void: |
  (void)ints[0];
  show("cast to void");
  // CHECK-NEXT: atomics: rrrrwwwwwwww|
  sink = __atomic_load_n(&ints[0], __ATOMIC_ACQUIRE);
  __atomic_fetch_add(&ints[1], 1, __ATOMIC_RELAXED);
  __sync_bool_compare_and_swap(&ints[2], 0, 1);
  show("atomics");
  // CHECK-NEXT: library: www.rrr.ww.rr.w|
  memcpy(arena, arena + 4, hidden(3));
  memmove(arena + 8, arena + 11, 2);
  memset(arena + 14, 0, hidden(1));
  memset(arena + 20, 0, hidden(0));
  show("library");
  // CHECK-NEXT: by value: rrrrrrrrrrrrrrrrrrrrrrrr|
  take(*(struct Large *)arena);
  show("by value");

  Three *threes = (Three *)arena;
  // CHECK-NEXT: three lanes: rrrrrr..wwwwww..wwwwww|
  three = threes[0];
  threes[1] = three;
  threes[2] = 1;
  show("three lanes");
  Four *fours = (Four *)arena;
  // CHECK-NEXT: one lane: ..rr........ww|
  fours[1].z = fours[0][hidden(1)];
  show("one lane");
  // CHECK-NEXT: two lanes: rr..rr....ww..ww|
  fours[1].yw = fours[0].zx;
  show("two lanes");
}
