// The receive is pending through many other operations, and beside a crowd on the heap.
// expect: request-outlives-stack
// ranks: 1
// object: notice
#include <mpi.h>
#include <stdlib.h>

enum { CROWD = 100, ROUNDS = 2000 };

static void serve(MPI_Request *forgotten) {
  int notice = 0;
  MPI_Irecv(&notice, 1, MPI_INT, 0, 2, MPI_COMM_SELF, forgotten); // @origin
  for (int round = 0; round < ROUNDS; ++round) {
    int inbox = 0;
    MPI_Request requests[2];
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
    MPI_Isend(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *inboxes = calloc(CROWD, sizeof *inboxes);
  MPI_Request requests[CROWD + 1];
  for (int i = 0; i < CROWD; ++i)
    MPI_Irecv(&inboxes[i], 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[i]);
  serve(&requests[CROWD]);
  MPI_Abort(MPI_COMM_WORLD, 1);
}
