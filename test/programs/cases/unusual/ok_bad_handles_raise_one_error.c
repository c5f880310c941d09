// Each call with a bad handle runs the program's handler once, also where threads may call at once.
// expect: clean
// posts-nothing: the library refuses each post
// only-at: -O2
// ranks: 1
// prints: 0 calls had another number of errors
#include "steps.h"
#include <stdio.h>

static int errors, wrong, value;

static void count_error(MPI_Comm *comm, int *code, ...) { (void)comm, (void)code, ++errors; }

static void expect_one_error(void) {
  wrong += errors != 1;
  errors = 0;
}

static void use(MPI_Datatype type, MPI_Comm comm) {
  MPI_Request request;
  MPI_Ibcast(&value, 1, type, 0, comm, &request);
  expect_one_error();
  int local[16] = {0};
  MPI_Bcast(local, 16, type, 0, comm);
  expect_one_error();
}

int main(int argc, char **argv) {
  MPI_Errhandler handler;
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  use(MPI_DATATYPE_NULL, MPI_COMM_WORLD);
  use(0, MPI_COMM_WORLD);
  use(MPI_INT, MPI_COMM_NULL);
  use(MPI_INT, 0);
#ifdef MPICH_VERSION // Open MPI follows any other handle as a pointer
  use(MPI_COMM_WORLD, MPI_COMM_WORLD);
  use((MPI_Datatype)0xdeadbeef, MPI_COMM_WORLD);
  use(MPI_INT, MPI_INT);
  MPI_Comm copy;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  const MPI_Comm freed = copy;
  MPI_Bcast(&value, 1, MPI_INT, 0, copy);
  MPI_Comm_free(&copy);
  use(MPI_INT, freed);
#endif
  MPI_Finalize();
  printf("%d calls had another number of errors\n", wrong);
}
