// A limit on the size of files stands in for a full disk, while the error is written.
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

int main(int argc, char **argv) {
  MPI_Request request;
  struct rlimit usual;
  MPI_Init(&argc, &argv);
  signal(SIGXFSZ, SIG_IGN);
  getrlimit(RLIMIT_FSIZE, &usual);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){800, usual.rlim_max});
  int *inbox = malloc(sizeof *inbox);
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  free(inbox);
  setrlimit(RLIMIT_FSIZE, &usual);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
