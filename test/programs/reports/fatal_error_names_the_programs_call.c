// ReqSan asks the library nothing that fails, so the library's message is about the program's call.
// Open MPI 4 often loses that message on its way to the launcher.
// REQUIRES: mpich
// RUN: %reqsan-cc %s -o %t
// RUN: %expect-failure %mpiexec -n 1 %t type 2>&1 | FileCheck %s --implicit-check-not=Type_
// RUN: %expect-failure %mpiexec -n 1 %t comm 2>&1 | FileCheck %s --implicit-check-not=Comm_
// RUN: %expect-failure %mpiexec -n 1 %t late 2>&1 | FileCheck %s --implicit-check-not=Type_ \
// RUN:   --implicit-check-not=Comm_
// CHECK: Ibcast
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
  int level;
  MPI_Request request;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  if (strcmp(argv[1], "late") == 0) MPI_Finalize();
  MPI_Ibcast(&level, 1, strcmp(argv[1], "type") == 0 ? 0 : MPI_INT, 0,
             strcmp(argv[1], "comm") == 0 ? 0 : MPI_COMM_WORLD, &request);
}
