// A failed MPI_Testsome ends the truncated receive alone. The other is still pending.
// expect: request-outlives-stack
// ranks: 1
// object: later
#include "steps.h"

static MPI_Request requests[2];

static void receive_both(void) {
  static const int message[2] = {1, 2};
  int later;
  {
    int small, count, indices[2];
    MPI_Status statuses[2];
    MPI_Irecv(&small, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&later, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[1]); // @origin
    // Open MPI sees no truncation in an eager message to oneself.
    MPI_Ssend(message, 2, MPI_INT, 0, 0, MPI_COMM_WORLD);
    while (MPI_Testsome(2, requests, &count, indices, statuses) == MPI_SUCCESS) continue;
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  receive_both();
  cancel_and_wait(&requests[1]);
  MPI_Finalize();
}
