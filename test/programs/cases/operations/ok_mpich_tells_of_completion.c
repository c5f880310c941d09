// MPIX_Request_is_complete tells the program as much as MPI_Request_get_status does.
// expect: clean
// ranks: 1
// needs: mpi41
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  {
    int inbox;
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    MPI_Send(&argc, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    for (int is_complete = 0; !is_complete;) {
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 50000000
      int has_message;
      MPI_Iprobe(0, 1, MPI_COMM_SELF, &has_message, MPI_STATUS_IGNORE); // makes progress
      is_complete = MPIX_Request_is_complete(request);
#else
      MPI_Request_get_status(request, &is_complete, MPI_STATUS_IGNORE);
#endif
    }
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
