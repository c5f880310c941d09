// The two changes must not cancel in the checksum.
// expect: buffer-in-flight
// ranks: 1
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  float velocity[2] = {1.5F, 2.25F};
  float inbox[2];
  MPI_Request request;
  MPI_Issend(velocity, 2, MPI_FLOAT, 0, 0, MPI_COMM_SELF, &request); // @origin
  for (int i = 0; i < 2; ++i) velocity[i] = -velocity[i];
  MPI_Recv(inbox, 2, MPI_FLOAT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
