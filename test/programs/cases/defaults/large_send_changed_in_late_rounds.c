// From round 50 on, one cell of a large send is updated too early, where no sample lies.
// expect: buffer-in-flight
// ranks: 1
#include <mpi.h>

enum { CELLS = 1 << 17, SOUND_ROUNDS = 50 };
static double field[CELLS], inbox[CELLS];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int round = 0; round < SOUND_ROUNDS + 256; ++round) {
    MPI_Request request;
    MPI_Isend(field, CELLS, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request); // @origin
    if (round >= SOUND_ROUNDS) field[4321] += 1;
    MPI_Recv(inbox, CELLS, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
