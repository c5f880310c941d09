// The reply goes where the question is still being sent from. The changed send is no second defect.
// expect: buffer-overlap
// ranks: 1
// object: value
// options: halt_on_error=0
// errors: 1
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static const int reply = 2;
  int value = 1, question;
  MPI_Request requests[2];
  MPI_Isend(&reply, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[0]);
  MPI_Isend(&value, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]); // @origin
  MPI_Recv(&value, 1, MPI_INT, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Recv(&question, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
