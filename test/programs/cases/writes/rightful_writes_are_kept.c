// Requests, statuses and other receives lie on the dead bytes. No message comes for the dead one.
// expect: request-outlives-stack
// ranks: 1
// options: halt_on_error=0
// prints: all arrived
// prints: frames intact
#include "dead_frames.h"

static void exchange(int *live) {
  static const int first = 11, second = 12;
  struct Locals {
    int blocking, nonblocking, flag;
    MPI_Request requests[2];
    MPI_Status status;
    MPI_Comm copy;
  } *locals = (struct Locals *)((long)inside_dead_inbox(live, 0) / 8 * 8);
  MPI_Irecv(&locals->nonblocking, 1, MPI_INT, 0, 21, MPI_COMM_SELF, &locals->requests[0]);
  MPI_Isend(&second, 1, MPI_INT, 0, 22, MPI_COMM_SELF, &locals->requests[1]);
  MPI_Send(&first, 1, MPI_INT, 0, 21, MPI_COMM_SELF);
  MPI_Recv(&locals->blocking, 1, MPI_INT, 0, 22, MPI_COMM_SELF, &locals->status);
  MPI_Testall(2, locals->requests, &locals->flag, MPI_STATUSES_IGNORE);
  MPI_Comm_dup(MPI_COMM_SELF, &locals->copy);
  MPI_Comm_free(&locals->copy);
  if (locals->nonblocking == first && locals->blocking == second && locals->status.MPI_TAG == 22 &&
      locals->flag == 1 && locals->requests[0] == MPI_REQUEST_NULL && locals->copy == MPI_COMM_NULL)
    puts("all arrived");
  for (int i = 0; i < LIVE_INTS; ++i) live[i] = FILLER;
  MPI_Cancel(&dead_requests[0]);
  MPI_Wait(&dead_requests[0], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  leave_receive_behind(0);
  over_dead_frames(exchange);
  MPI_Finalize();
}
