// A checkpoint is copied to a staging block and written in the background; the block goes back before the wait.
// expect: request-outlives-heap
#include "steps.h"
#include <string.h>

enum { CELLS = 256 };

struct checkpoint {
  MPI_File file;
  MPI_Request request;
};

static void checkpoint_begin(struct checkpoint *checkpoint, const double *state, int rank) {
  const MPI_Aint bytes = CELLS * sizeof *state;
  const int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE;
  MPI_File_open(MPI_COMM_WORLD, "checkpoint.bin", mode, MPI_INFO_NULL, &checkpoint->file);
  void *staging;
  MPI_Alloc_mem(bytes, MPI_INFO_NULL, &staging);
  memcpy(staging, state, bytes);
  // @origin
  MPI_File_iwrite_at(checkpoint->file, rank * bytes, staging, CELLS, MPI_DOUBLE,
                     &checkpoint->request);
  MPI_Free_mem(staging);
}

static void checkpoint_end(struct checkpoint *checkpoint) {
  MPI_Wait(&checkpoint->request, MPI_STATUS_IGNORE);
  MPI_File_close(&checkpoint->file);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  static double state[CELLS];
  struct checkpoint checkpoint;
  checkpoint_begin(&checkpoint, state, rank);
  for (int cell = 0; cell < CELLS; ++cell) state[cell] += 0.5;
  checkpoint_end(&checkpoint);
  MPI_Finalize();
}
