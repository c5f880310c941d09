// The function has so many buffers that it leaves their checks to the runtime.
// expect: request-outlives-stack, canary-clobbered
// ranks: 1
// options: halt_on_error=0
// errors: 4
// says: 'inbox'
// says: 'array'
// says: 'thrown'
// says: 'row'
#include <mpi.h>

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

#define FOUR_TIMES(step) step step step step
#define SHARE(declaration)                                                                         \
  {                                                                                                \
    declaration;                                                                                   \
    value[0] = 0;                                                                                  \
    MPI_Bcast(value, 1, MPI_INT, 0, MPI_COMM_SELF);                                                \
  }

static MPI_Request requests[3];
static volatile int two = 2;

[[gnu::noinline]] static void fail() { throw 1; }

[[gnu::noinline]] static void set_up() {
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(SHARE(int value[1]) SHARE(int value[two])))) {
    int row[2] = {};
    MPI_Bcast(row, 2, MPI_INT, 0, MPI_COMM_SELF);
    row[two] = 0;
  }
  {
    int inbox = 0;
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  }
  {
    int array[two];
    MPI_Irecv(array, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
  }
  int thrown = 0;
  MPI_Irecv(&thrown, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[2]);
  fail();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  try {
    set_up();
  } catch (int) {
    for (MPI_Request &request : requests) MPI_Cancel(&request);
  }
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
