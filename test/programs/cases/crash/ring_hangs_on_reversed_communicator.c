// Each rank is stuck a little later than the one before, and still reports.
// expect: hang
// ranks: 3
// errors: 3
// build: plain
// only-at: -O2
// options: hang_timeout=1.5
// says: MPI_Recv from rank 0 (rank 2 of the job) with tag 7 on reversed has not returned for 1.5 seconds.
#include "steps.h"
#include <unistd.h>

int main(int argc, char **argv) {
  int rank = init_and_get_rank(&argc, &argv);
  MPI_Comm ring;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &ring);
  MPI_Comm_set_name(ring, "reversed");
  MPI_Comm_rank(ring, &rank);
  usleep(rank * 400000);
  int token;
  MPI_Recv(&token, 1, MPI_INT, (rank + 1) % 3, 7, ring, MPI_STATUS_IGNORE); // @origin
  MPI_Finalize();
}
