// One overlap, wholly inside exchange(), and one early free. The argument "caller" reaches the
// overlap by a new way, and "free" releases the block at a new place.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void exchange(void) {
  static int inbox;
  static const int word = 1;
  MPI_Request requests[2];
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[1]);
  for (int tag = 0; tag < 2; ++tag) {
    MPI_Send(&word, 1, MPI_INT, 0, tag, MPI_COMM_SELF);
    MPI_Wait(&requests[tag], MPI_STATUS_IGNORE);
  }
}

static void density(void) { exchange(); }
static void momentum(void) { exchange(); }
static void tracer(void) { exchange(); }

static void tidy_up(int *block) { free(block); }

static void probe(int tidies) {
  MPI_Request request;
  int *block = malloc(sizeof *block);
  MPI_Irecv(block, 1, MPI_INT, 0, 2, MPI_COMM_SELF, &request);
  if (tidies)
    tidy_up(block);
  else
    free(block);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  MPI_Init(&argc, &argv);
  density();
  momentum();
  if (strcmp(way, "caller") == 0) tracer();
  probe(strcmp(way, "free") == 0);
  return MPI_Finalize();
}
