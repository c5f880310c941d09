#include <mpi.h>

void send_from(const int *note, MPI_Request *request) {
  MPI_Isend(note, 1, MPI_INT, 0, 0, MPI_COMM_SELF, request);
}

void send_and_forget(MPI_Request *request) {
  const int note = 1;
  MPI_Isend(&note, 1, MPI_INT, 0, 0, MPI_COMM_SELF, request);
}
