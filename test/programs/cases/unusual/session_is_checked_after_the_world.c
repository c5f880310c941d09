// After MPI_Finalize the attached buffer may go, but the session's sends, which share one handle,
// are still told apart.
// expect: request-outlives-heap
// prints: the world is gone
// only-at: -O2
// needs: mpi4
// rank: 0
#include "sessions.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Session session;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  void *attached = malloc(1000);
  MPI_Buffer_attach(attached, 1000);
  MPI_Comm own = open_session(&session, MPI_ERRORS_ARE_FATAL);
  MPI_Finalize();
  free(attached);
  puts("the world is gone");
  fflush(stdout);

  int rank;
  MPI_Comm_rank(own, &rank);
  if (rank == 1) MPI_Recv(&argc, 1, MPI_INT, 0, 1, own, MPI_STATUS_IGNORE); // until the job ends
  int *second = calloc(1, sizeof *second);
  MPI_Isend(&argc, 1, MPI_INT, 1, 0, own, &requests[0]);
  MPI_Isend(second, 1, MPI_INT, 1, 0, own, &requests[1]); // @origin
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  free(second);
}
