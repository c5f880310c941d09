// The count is in bytes, and the type is not. jemalloc's operator new does not pass through malloc.
// expect: buffer-overflow
// ranks: 1
// flags: -ljemalloc
#include <mpi.h>

#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::vector<int> sizes(6);
  MPI_Bcast(sizes.data(), 6 * sizeof(int), MPI_INT, 0, MPI_COMM_SELF); // @origin
  MPI_Finalize();
}
