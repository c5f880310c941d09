// No buffer holds the address, so the report claims only that ReqSan saw no misuse.
// expect: crash
// ranks: 1
// only-at: -O2
// says: SIGSEGV during MPI_Comm_dup
// says: The fault is in the library, and ReqSan saw no misuse.
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_SELF, (MPI_Comm *)64); // @origin
  MPI_Finalize();
}
