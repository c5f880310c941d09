// More small sends are pending than there are proxies for their shared handle.
// expect: request-outlives-stack
// ranks: 1
// object: last
#include <mpi.h>

enum { SENDS = 20000 };
static MPI_Request requests[SENDS + 1];
static int inboxes[SENDS + 1];

static void send_last(void) {
  int last = 2;
  MPI_Isend(&last, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[SENDS]); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static const int one = 1;
  static MPI_Request receives[SENDS + 1];
  for (int i = 0; i <= SENDS; ++i)
    MPI_Irecv(&inboxes[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receives[i]);
  for (int i = 0; i < SENDS; ++i) MPI_Isend(&one, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]);
  send_last();
  MPI_Waitall(SENDS + 1, requests, MPI_STATUSES_IGNORE);
  MPI_Waitall(SENDS + 1, receives, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
