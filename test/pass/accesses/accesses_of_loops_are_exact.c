// RUN: %clang -c %S/../Inputs/access_map.c -o %t.o
// RUN: %cc %accesses -O0 %s %t.o %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc %accesses -O2 -g %s %t.o %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc %accesses -Oz %s %t.o %fake-runtime -o %t && %t | FileCheck %s
// RUN: %cc %accesses -O3 -march=native %s %t.o %fake-runtime -o %t && %t | FileCheck %s
#include "../Inputs/access_map.h"

#define APART __attribute__((noinline))

int sum;

APART void add_every(int step, const char *cells, int count) {
  for (int i = 0; i < count; ++i) sum += cells[step * i];
}

APART void fill_block(char (*rows)[8], int height, int width) {
  for (int i = 0; i < height; ++i)
    for (int j = 1; j <= width; ++j) rows[i][j] = (char)j;
}

APART void fill_triangle(char (*rows)[8], int height) {
  for (int i = 0; i < height; ++i)
    for (int j = 0; j < i; ++j) rows[i][j] = (char)j;
}

APART void fill_sparse_block(char (*rows)[8], int height, int width) {
  for (int i = 0; i < height; ++i)
    for (int j = 0; j < width; ++j) rows[i][2 * j] = (char)j;
}

APART void leave_halfway(char *restrict before, char *restrict after, int last) {
  for (int i = 0;; ++i) {
    before[i] = 1;
    if (i == last) break;
    after[i] = 1;
    after[16] = 1;
  }
}

APART void choose_once(char *restrict first, char *restrict second, int count, int which) {
  for (int i = 0; i < count; ++i) {
    if (which)
      first[i] = 1;
    else
      sum += second[i];
  }
}

APART void fill_some(char *cells, int count) {
  for (int i = 0; i < count; ++i)
    if (i % 3 == 0) cells[i] = 1;
}

APART int find_zero(const char *cells, int count) {
  for (int i = 0; i < count; ++i)
    if (cells[i] == 0) return i;
  return -1;
}

APART void fill_between_calls(char *cells, int count) {
  for (int i = 0; i < count; ++i) {
    cells[i] = 1;
    show("call");
  }
}

APART void fill_wrapping(char *cells, unsigned first, int count) {
  for (int i = 0; i < count; ++i) cells[(first + i) % 8] = 1;
}

int main(void) {
  char(*rows)[8] = (char(*)[8])arena;
  // CHECK: gaps: r.r.r.r.r|
  add_every(hidden(2), arena, hidden(5));
  show("gaps");
  // CHECK-NEXT: backwards: ...r..r..r|
  add_every(hidden(-3), arena + 9, hidden(3));
  show("backwards");
  // CHECK-NEXT: never: |
  add_every(hidden(1), arena, hidden(0));
  fill_block(rows, hidden(3), hidden(0));
  fill_block(rows, hidden(3), hidden(-2));
  show("never");
  // CHECK-NEXT: block: .wwwww...wwwww...wwwww|
  fill_block(rows, hidden(3), hidden(5));
  show("block");
  // CHECK-NEXT: triangle: ........w.......ww......www|
  fill_triangle(rows, hidden(4));
  show("triangle");
  // CHECK-NEXT: sparse: w.w.w...w.w.w|
  fill_sparse_block(rows, hidden(2), hidden(3));
  show("sparse");
  // CHECK-NEXT: halfway: wwww....www.............w|
  leave_halfway(arena, arena + 8, hidden(3));
  show("halfway");
  // CHECK-NEXT: at once: w|
  leave_halfway(arena, arena + 8, hidden(0));
  show("at once");
  // CHECK-NEXT: first: wwwww|
  choose_once(arena, arena + 8, hidden(5), hidden(1));
  show("first");
  // CHECK-NEXT: second: ........rrrrr|
  choose_once(arena, arena + 8, hidden(5), hidden(0));
  show("second");
  // CHECK-NEXT: some: w..w..w..w|
  fill_some(arena, hidden(11));
  show("some");
  // CHECK-NEXT: search: rrrw|
  arena[3] = 0;
  sum = find_zero(arena, hidden(20));
  show("search");
  // CHECK-NEXT: call: w|
  // CHECK-NEXT: call: .w|
  fill_between_calls(arena, hidden(2));
  // CHECK-NEXT: wrapping: ww....ww|
  fill_wrapping(arena, hidden(6), hidden(4));
  show("wrapping");
}
