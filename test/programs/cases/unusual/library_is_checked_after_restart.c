// Each session leaves objects behind, whose handles the library hands out again after its restart.
// Only the last one has a defect, among sends that share one handle.
// expect: request-outlives-heap
// prints: round 2
// only-at: -O2
// needs: mpi41
#include "sessions.h"
#include <stdio.h>
#include <stdlib.h>

static void run(int round) {
  static int inbox;
  MPI_Session session;
  MPI_Request requests[3], idle;
  MPI_Comm comm = open_session(&session, MPI_ERRORS_ARE_FATAL);
  printf("round %d\n", round);
  fflush(stdout);
  int rank;
  MPI_Comm_rank(comm, &rank);
  int *messages[3];
  for (int i = 0; i < 3; ++i) {
    messages[i] = calloc(1, sizeof(int));
    MPI_Isend(messages[i], 1, MPI_INT, 1 - rank, 0, comm, &requests[i]); // @origin
    MPI_Recv(&inbox, 1, MPI_INT, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < 3; ++i) {
    if (round != 2 || i != 2) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    free(messages[i]);
  }
  MPI_Recv_init(&inbox, 1, MPI_INT, 0, 0, comm, &idle);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}

int main(void) {
  for (int round = 0; round < 3; ++round) run(round);
}
