// In MPICH, a communicator that has no handler uses the world's. That holds after ReqSan has asked
// about a freed request, also for a communicator that is made from the world later on.
// expect: clean
// only-at: -O2
// needs: mpich
// ranks: 1
// prints: 2 errors returned
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static int inbox;
  MPI_Request request;
  MPI_Comm copy;
  MPI_Init(&argc, &argv);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Send(&argc, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int returned = MPI_Send(&argc, 1, MPI_INT, 9, 0, copy) != MPI_SUCCESS;
  returned += MPI_Send(&argc, 1, MPI_INT, 9, 0, MPI_COMM_SELF) != MPI_SUCCESS;
  MPI_Comm_free(&copy);
  MPI_Finalize();
  printf("%d errors returned\n", returned);
}
