// RUN: %mpicc %s -o %t
// RUN: %mpiexec -n 1 %t > %t.native
// RUN: %mpiexec -n 1 %reqsan run %t | diff - %t.native
// RUN: env REQSAN_OPTIONS=hang_timeout=60 %mpiexec -n 1 %reqsan run %t | diff - <(expr $(< %t.native) + 1)
#include <glob.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  glob_t threads;
  glob("/proc/self/task/*", 0, NULL, &threads);
  printf("%zu\n", threads.gl_pathc);
  globfree(&threads);
  MPI_Finalize();
}
