// Each call of the wait and test families ends a receive before its frame returns.
// expect: clean
#include <mpi.h>

static int swap(int way, int peer) {
  int incoming = -1, done = 0, index, count;
  MPI_Request request;
  MPI_Irecv(&incoming, 1, MPI_INT, peer, way, MPI_COMM_WORLD, &request);
  MPI_Send(&way, 1, MPI_INT, peer, way, MPI_COMM_WORLD);
  while (request != MPI_REQUEST_NULL) {
    switch (way) {
    case 0:
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      break;
    case 1:
      MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
      break;
    case 2:
      MPI_Waitany(1, &request, &index, MPI_STATUS_IGNORE);
      break;
    case 3:
      MPI_Waitsome(1, &request, &count, &index, MPI_STATUSES_IGNORE);
      break;
    case 4:
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      break;
    case 5:
      MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
      break;
    case 6:
      MPI_Testany(1, &request, &index, &done, MPI_STATUS_IGNORE);
      break;
    default:
      MPI_Testsome(1, &request, &count, &index, MPI_STATUSES_IGNORE);
      break;
    }
  }
  return incoming;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int wrong = 0;
  for (int way = 0; way < 8; ++way) wrong += swap(way, 1 - rank) != way;
  MPI_Finalize();
  return wrong;
}
