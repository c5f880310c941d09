// Hundreds of sound rounds repeat the same posts. Then each kind of defect comes once.
// expect: buffer-in-flight, canary-clobbered, buffer-overlap, request-outlives-stack
// ranks: 1
// options: halt_on_error=0
// errors: 4
#include <mpi.h>

enum Defect { NONE, CHANGE, OVERRUN, OVERLAP, NO_WAIT };
static volatile int second = 1;
static MPI_Request requests[2];

__attribute__((noinline)) static void exchange(enum Defect defect) {
  static int inbox, unused;
  MPI_Request standing;
  int sent[1] = {1};
  if (defect == OVERRUN) ((volatile int *)sent)[second] = 0;
  MPI_Irecv(defect == OVERLAP ? sent : &unused, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &standing);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Isend(sent, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]); // @origin
  MPI_Send(&defect, 0, MPI_INT, 0, 1, MPI_COMM_SELF);
  MPI_Wait(&standing, MPI_STATUS_IGNORE);
  if (defect == CHANGE) sent[0] = 2;
  if (defect != NO_WAIT) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (volatile int round = 1; round <= 2000; ++round) {
    exchange(round % 500 == 0 ? round / 500 : NONE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Finalize();
}
