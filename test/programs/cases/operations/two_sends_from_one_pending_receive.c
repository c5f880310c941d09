// The message changes both sends, which is no further defect.
// expect: buffer-overlap
// ranks: 1
// options: halt_on_error=0
// errors: 1
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int cells[2], inbox;
  static const int message[2] = {1, 2};
  MPI_Request requests[3];
  MPI_Irecv(cells, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]); // @origin
  MPI_Isend(&cells[0], 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[1]);
  MPI_Isend(&cells[1], 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[2]);
  MPI_Send(message, 2, MPI_INT, 0, 0, MPI_COMM_SELF);
  for (int i = 0; i < 2; ++i) MPI_Recv(&inbox, 1, MPI_INT, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
