// One call posts a receive into each of several heap blocks, round after round. In the last round
// one count is too large, and one block is used twice. No message ever comes.
// expect: buffer-overflow, buffer-overlap
// ranks: 1
// errors: 2
// options: halt_on_error=0
#include "steps.h"
#include <stdlib.h>

enum { kBlocks = 8, kCells = 100, kRounds = 50 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double *blocks[kBlocks];
  for (int i = 0; i < kBlocks; ++i) blocks[i] = calloc(kCells, sizeof(double));
  MPI_Request *requests = calloc(kBlocks, sizeof(MPI_Request));
  for (volatile int round = 1; round <= kRounds; ++round) {
    for (volatile int i = 0; i < kBlocks; ++i) {
      const int is_last = round == kRounds;
      double *block = blocks[is_last && i == 6 ? 1 : i];
      const int count = is_last && i == 5 ? kCells + 2 : kCells;
      MPI_Irecv(block, count, MPI_DOUBLE, 0, i, MPI_COMM_SELF, &requests[i]); // @origin
    }
    for (int i = 0; i < kBlocks; ++i) cancel_and_wait(&requests[i]);
  }
  for (int i = 0; i < kBlocks; ++i) free(blocks[i]);
  free(requests);
  MPI_Finalize();
}
