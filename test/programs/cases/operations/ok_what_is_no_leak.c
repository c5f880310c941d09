// At MPI_Finalize there are freed, inactive and empty requests, and a buffer that is still attached.
// expect: clean
// ranks: 1
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int value, inbox;
  char space[1024];
  MPI_Request inactive, freed, empty;
  MPI_Buffer_attach(space, sizeof space);
  MPI_Send_init(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &inactive);
  MPI_Isend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &empty);
  MPI_Issend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &freed);
  MPI_Request_free(&freed);
  MPI_Recv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
