// A program with no world leaves a receive pending.
// expect: request-leak
// only-at: -O2
// needs: mpi4
// ranks: 1
#include "sessions.h"

int main(void) {
  static int inbox, message;
  MPI_Session session;
  MPI_Request request;
  MPI_Comm comm = open_session(&session, MPI_ERRORS_ARE_FATAL);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, comm, &request); // @origin
  MPI_Send(&message, 1, MPI_INT, 0, 0, comm);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
}
