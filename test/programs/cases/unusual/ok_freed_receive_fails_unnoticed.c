// The library drops the error of a freed receive. ReqSan asks about the request, and raises none.
// expect: clean
// only-at: -O2
// needs: mpi41
// ranks: 1
#include <mpi.h>

int main(int argc, char **argv) {
  static int inbox, too_long[2];
  int level;
  MPI_Request request;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Send(too_long, 2, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}
