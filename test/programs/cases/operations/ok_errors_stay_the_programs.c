// ReqSan's own queries must neither end the job nor run a handler, where the program errs on purpose.
// expect: clean
// ranks: 1
#include <mpi.h>

static int errors;

static void count_error(MPI_Comm *comm, int *code, ...) { (void)comm, (void)code, ++errors; }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int value, message[2];
  const MPI_Datatype no_type = 0;
  const MPI_Comm no_comm = 0;
  MPI_Request request;
  MPI_Comm own;
  MPI_Comm_dup(MPI_COMM_WORLD, &own);
  MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
  if (MPI_Isend(&value, 1, no_type, 0, 0, own, &request) == MPI_SUCCESS) return 1;

  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Ibcast(&value, 1, MPI_INT, 0, no_comm, &request);
  MPI_Irecv(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD, &request);

  // The truncation of a freed receive is never raised.
  MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Send(message, 2, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return errors != 2;
}
