// expect: request-leak
// ranks: 1
// needs: mpi41
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  MPI_Buffer_iflush(&request); // @origin
  MPI_Finalize();
}
