// A receive on a copy of the world leaks at MPI_Finalize, although the session's is still pending.
// expect: request-leak
// errors: 1
// never-prints: finalised
// only-at: -O2
// needs: mpi4
// ranks: 1
#include "sessions.h"
#include <stdio.h>

int main(int argc, char **argv) {
  static int inboxes[2];
  MPI_Session session;
  MPI_Request requests[2];
  MPI_Comm copy;
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm own = open_session(&session, MPI_ERRORS_ARE_FATAL);
  MPI_Irecv(&inboxes[0], 1, MPI_INT, 0, 0, own, &requests[0]);
  MPI_Irecv(&inboxes[1], 1, MPI_INT, 0, 0, copy, &requests[1]); // @origin
  MPI_Send(&argc, 1, MPI_INT, 0, 0, copy);
  MPI_Finalize();
  puts("finalised");
}
