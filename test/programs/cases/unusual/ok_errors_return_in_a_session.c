// There is no world whose handler could be asked. Errors on the session's communicator return.
// expect: clean
// posts-nothing: the library refuses each post
// only-at: -O2
// needs: mpi4
// ranks: 1
// prints: 2 errors returned
#include "sessions.h"
#include <stdio.h>

int main(void) {
  static int value;
  MPI_Session session;
  MPI_Request request;
  MPI_Comm comm = open_session(&session, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN); // MPICH 4.0 ignores the one above
  int returned = MPI_Isend(&value, 1, 0, 0, 0, comm, &request) != MPI_SUCCESS;
  returned += MPI_Ibcast(&value, 1, 0, 0, comm, &request) != MPI_SUCCESS;
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
  printf("%d errors returned\n", returned);
}
