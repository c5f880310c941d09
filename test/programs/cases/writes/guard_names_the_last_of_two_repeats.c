// expect: canary-clobbered
// ranks: 1
// says: Last operation: MPI_Irecv
#include <mpi.h>

__attribute__((noinline)) static void clear(volatile char *bytes, int count) {
  for (int i = 0; i < count; ++i) bytes[i] = 0;
}

static void relay(int rounds, int bytes_to_clear) {
  static int other[4];
  int message[4] = {0};
  for (volatile int round = 1;; ++round) {
    MPI_Request request;
    MPI_Irecv(message, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
    MPI_Send(other, 4, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (round == rounds) break;
    MPI_Isend(message, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    MPI_Recv(other, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  clear((char *)message, bytes_to_clear);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  relay(5 * argc, 18 * argc);
  MPI_Finalize();
}
