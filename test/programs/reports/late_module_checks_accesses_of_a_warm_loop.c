// A module with access checks is loaded after a loop has posted the same receive several times.
// RUN: %reqsan-cc -g -shared -fPIC --reqsan-accesses -DMODULE %s -o %t.so
// RUN: %reqsan-cc -g %s -o %t
// RUN: %expect-exit 66 %mpiexec -n 1 %t %t.so 2>&1 | FileCheck %s
// CHECK: ERROR: ReqSan: buffer-in-flight
// CHECK: peek
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

#ifdef MODULE
int peek(const int *inbox) { return *inbox; }
#else
int main(int argc, char **argv) {
  static int inbox;
  int (*peek)(const int *) = NULL;
  MPI_Init(&argc, &argv);
  for (int round = 0; round < 5; ++round) {
    if (round == 4) peek = dlsym(dlopen(argv[1], RTLD_NOW), "peek");
    MPI_Request request;
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    if (peek != NULL) peek(&inbox);
    MPI_Send(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
#endif
