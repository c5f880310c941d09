// A vector grows after a persistent receive was set up on it.
// expect: dead-buffer-posted
// ranks: 1
// says: was freed, but a persistent request on it is started now
#include "steps.h"
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::vector<int> ghosts(4);
  MPI_Request request;
  MPI_Recv_init(ghosts.data(), 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  ghosts.resize(400);
  MPI_Start(&request);
  cancel_and_wait(&request);
  MPI_Request_free(&request);
  MPI_Finalize();
}
