// A window is one int off a 16-byte boundary. MPICH 4.0 over UCX rounds its base down, and so writes
// before the variable. That is no error of the program.
// expect: clean
// only-at: -O1
// never-says: Check the loops
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  // Several, so that one at least is unaligned under any layout.
  int hits = 0, misses = 0, retries = 0;
  const int step = 1;
  MPI_Win windows[3];
  MPI_Win_create(&hits, sizeof hits, sizeof hits, MPI_INFO_NULL, MPI_COMM_WORLD, &windows[0]);
  MPI_Win_create(&misses, sizeof misses, sizeof misses, MPI_INFO_NULL, MPI_COMM_WORLD, &windows[1]);
  MPI_Win_create(&retries, sizeof retries, sizeof retries, MPI_INFO_NULL, MPI_COMM_WORLD,
                 &windows[2]);
  for (int i = 0; i < 3; ++i) {
    MPI_Win_fence(0, windows[i]);
    MPI_Accumulate(&step, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, windows[i]);
    MPI_Win_fence(0, windows[i]);
    MPI_Win_free(&windows[i]);
  }
  MPI_Finalize();
}
