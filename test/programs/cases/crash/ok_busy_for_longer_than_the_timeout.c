// Neither a run of equal calls nor work outside MPI is a hang.
// expect: clean
// posts-nothing: it makes only blocking calls
// ranks: 1
// only-at: -O2
// options: hang_timeout=1.5
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (const double start = MPI_Wtime(); MPI_Wtime() < start + 2;)
    MPI_Sendrecv_replace(&argc, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  sleep(2);
  MPI_Finalize();
}
