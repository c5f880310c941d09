// A worker thread allocates eight ints, and the receive into its last two offers room for ten.
// expect: buffer-overflow
// ranks: 1
// build: plain
// flags: -pthread
#include "steps.h"

#include <thread>

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_FUNNELED);
  int *counts = nullptr;
  std::thread([&] { counts = new int[8](); }).join();
  MPI_Request request;
  MPI_Irecv(counts + 6, 10, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  delete[] counts;
  MPI_Finalize();
}
