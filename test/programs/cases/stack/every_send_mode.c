// With halting off, each origin is reported once, however often it is passed.
// expect: request-outlives-stack
// ranks: 1
// options: halt_on_error=0
// errors: 4
// object: value
// prints: ran to the end
// says: MPI_Isend(buf=&value, count=1, datatype=MPI_INT, dest=0, tag=3)
// says: MPI_Issend(
// says: MPI_Ibsend(
// says: MPI_Irsend(
#include <mpi.h>
#include <stdio.h>

static void send_local(int mode, MPI_Request *request) {
  int value = mode;
  if (mode == 0) MPI_Isend(&value, 1, MPI_INT, 0, 3, MPI_COMM_SELF, request);  // @origin
  if (mode == 1) MPI_Issend(&value, 1, MPI_INT, 0, 3, MPI_COMM_SELF, request); // @origin
  if (mode == 2) MPI_Ibsend(&value, 1, MPI_INT, 0, 3, MPI_COMM_SELF, request); // @origin
  if (mode == 3) MPI_Irsend(&value, 1, MPI_INT, 0, 3, MPI_COMM_SELF, request); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static char space[4096];
  MPI_Buffer_attach(space, sizeof space);
  for (int round = 0; round < 12; ++round) {
    static int inbox;
    MPI_Request requests[2];
    MPI_Irecv(&inbox, 1, MPI_INT, 0, 3, MPI_COMM_SELF, &requests[0]);
    send_local(round % 4, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Finalize();
  puts("ran to the end");
}
