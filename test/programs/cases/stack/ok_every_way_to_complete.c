// Each call of the wait and test families ends a receive before its frame returns.
// expect: clean
#include "steps.h"

static int swap(int way, int peer) {
  int incoming = -1, done = 0, index, count;
  MPI_Request request;
  MPI_Irecv(&incoming, 1, MPI_INT, peer, way, MPI_COMM_WORLD, &request);
  MPI_Send(&way, 1, MPI_INT, peer, way, MPI_COMM_WORLD);
  while (request != MPI_REQUEST_NULL) {
    if (way == 0) MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (way == 1) MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
    if (way == 2) MPI_Waitany(1, &request, &index, MPI_STATUS_IGNORE);
    if (way == 3) MPI_Waitsome(1, &request, &count, &index, MPI_STATUSES_IGNORE);
    if (way == 4) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (way == 5) MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
    if (way == 6) MPI_Testany(1, &request, &index, &done, MPI_STATUS_IGNORE);
    if (way == 7) MPI_Testsome(1, &request, &count, &index, MPI_STATUSES_IGNORE);
  }
  return incoming;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int wrong = 0;
  for (int way = 0; way < 8; ++way) wrong += swap(way, 1 - rank) != way;
  MPI_Finalize();
  return wrong;
}
