// Ranks 3 and 4 stay outside MPI until a file appears, as does the last of a smaller job. The others
// wait for them, with as many pending receives as their rank.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static inline __attribute__((always_inline)) void await_file(const char *path) {
  while (access(path, F_OK) != 0) usleep(200000);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  int size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int inbox[8];
  MPI_Request requests[8];
  for (int i = 0; i < rank; ++i)
    MPI_Irecv(&inbox[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]);
  if (fork() == 0) {
    await_file(argv[1]);
    _exit(0);
  }
  if (rank == 3 || rank == 4 || (size < 4 && rank == size - 1)) await_file(argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < rank; ++i) MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Waitall(rank, requests, MPI_STATUSES_IGNORE);
  if (rank == 0) puts("finished");
  MPI_Finalize();
}
