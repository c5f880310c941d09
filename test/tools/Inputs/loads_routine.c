// Usage: loads_routine LIBRARY ROUTINE. It loads the library once MPI is up, as Python would.
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  void (*routine)(void) = dlsym(dlopen(argv[1], RTLD_NOW), argv[2]);
  routine();
  MPI_Finalize();
  puts("done");
}
