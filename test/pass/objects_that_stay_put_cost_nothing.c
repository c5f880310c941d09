// RUN: %emit-ir -O0 %s | FileCheck %s --implicit-check-not=__reqsan
// RUN: %emit-ir -O2 %s | FileCheck %s --implicit-check-not=__reqsan
struct Large {
  long values[8];
};

void takes_copy(struct Large copy);
void only_looks(__attribute__((noescape)) const int *values);

// CHECK: define {{.*}} @stays_put
// CHECK: alloca [64 x i32]
int stays_put(int index, const int *other) {
  int table[64] = {0};
  volatile int counter = 0;
  struct Large large = {{index}};
  int sized_late[index];
  sized_late[index / 2] = counter;
  table[index] = sized_late[index / 3];
  only_looks(table);
  takes_copy(large);
  return other == table;
}
