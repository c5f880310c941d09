// Two known defects behind one wrapper, and with -DNEW a third. With an argument it has none.
#include <mpi.h>
#include <stdlib.h>

static MPI_Request request;
static int rank;

static void post(int *buffer) { MPI_Irecv(buffer, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &request); }

static void deliver(void) {
  MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void expect_header(void) {
  int header = 0;
  post(&header);
} // the header dies

static void expect_body(void) {
  int *body = malloc(sizeof *body);
  post(body);
  free(body);
}

#ifdef NEW
static void expect_trailer(void) {
  int trailer = 0;
  post(&trailer);
}
#endif

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1) {
    static int inbox;
    post(&inbox);
    deliver();
    return MPI_Finalize();
  }
  if (rank % 2 == 0) { // NOLINT(bugprone-branch-clone): two ways to one defect
    expect_header();
  } else {
    expect_header();
  }
  deliver();
  if (rank == 1) {
    expect_body();
    deliver();
  }
#ifdef NEW
  expect_trailer();
  deliver();
#endif
  return MPI_Finalize();
}
