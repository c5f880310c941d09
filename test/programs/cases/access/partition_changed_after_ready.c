// Later partitions are filled while earlier ones are ready, which is legal. Then a ready one changes.
// expect: buffer-in-flight
// rank: 0
// needs: mpi4
// also-at: -O2 --reqsan-accesses
// prints: first round was fine
#include "steps.h"
#include <stdio.h>

enum { PARTITIONS = 4, EACH = 8 };
static int values[PARTITIONS][EACH];

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int arrived, sum = 0;
  MPI_Request request;
  if (rank == 0)
    // @origin
    MPI_Psend_init(values, PARTITIONS, EACH, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &request);
  else
    MPI_Precv_init(values, PARTITIONS, EACH, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &request);
  for (int round = 0; round < 2; ++round) {
    MPI_Start(&request);
    for (int part = 0; part < PARTITIONS; ++part) {
      if (rank == 0) {
        for (int i = 0; i < EACH; ++i) values[part][i] = round + i;
        MPI_Pready(part, request);
      } else {
        for (arrived = 0; !arrived;) MPI_Parrived(request, part, &arrived);
        sum += values[part][1];
      }
    }
    if (rank == 0 && round == 1) values[2][5] = -1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0) puts("first round was fine");
  }
  MPI_Request_free(&request);
  MPI_Finalize();
  return sum < 0;
}
