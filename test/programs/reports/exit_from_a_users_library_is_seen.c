// Its name starts like MPI's own.
// RUN: rm -rf %t && mkdir %t
// RUN: %clang -shared -fPIC -DLIBRARY %s -o %t/libmpihelpers.so
// RUN: %reqsan-cc %s %t/libmpihelpers.so -o %t/app
// RUN: %expect-exit 66 %mpiexec -n 1 %t/app 2>&1 | FileCheck %s
// CHECK: ERROR: ReqSan: exit-without-finalize
void give_up(void);

#ifdef LIBRARY
#include <stdlib.h>

void give_up(void) { exit(0); }
#else
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  give_up();
}
#endif
