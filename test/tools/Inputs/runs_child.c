// A correct rank, which has a shell run its argument.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int status = system(argv[1]); // NOLINT(bugprone-command-processor)
  MPI_Finalize();
  return status != 0;
}
