// RUN: %mpicc -g -O2 -fomit-frame-pointer -fno-inline -fno-optimize-sibling-calls -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %reqsan-cc -g -O2 %s %t.so -o %t
// RUN: %expect-exit 66 %mpiexec -n 1 %t 2>&1 | FileCheck %s
#include <mpi.h>

void descend(int depth, int *inbox);

#ifdef LIBRARY
static MPI_Request request;

void descend(int depth, int *inbox) {
  if (depth == 0)
    MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  else
    descend(depth - 1, inbox);
}
#else
static void listen(void) {
  int inbox;
  // CHECK: posted here:
  // CHECK: #100 descend
  // CHECK-NEXT: #101 listen {{.*}}.c:[[@LINE+1]]
  descend(100, &inbox);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  // CHECK-NEXT: #102 main {{.*}}.c:[[@LINE+2]]
  // CHECK-EMPTY:
  listen();
  MPI_Finalize();
}
#endif
