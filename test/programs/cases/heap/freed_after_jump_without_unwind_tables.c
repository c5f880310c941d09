// An error handler jumps out of MPI through frames that cannot be unwound. Checks go on afterwards.
// expect: request-outlives-heap
// ranks: 1
// only-at: -O2 -fno-asynchronous-unwind-tables -fno-unwind-tables
#include "steps.h"
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf recovery;

static void recover(MPI_Comm *comm, int *error, ...) { longjmp(recovery, 1); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(recover, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  if (setjmp(recovery) == 0) MPI_Send(&argc, 1, MPI_INT, 7, 0, MPI_COMM_WORLD);

  int *inbox = malloc(sizeof(int));
  MPI_Request request;
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  free(inbox);
  cancel_and_wait(&request);
  MPI_Finalize();
}
