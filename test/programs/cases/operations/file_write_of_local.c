// A nonblocking file write reads from a record on the stack of a function that returns.
// expect: request-outlives-stack
// object: record
#include "steps.h"

static void log_step(MPI_File file, int rank, MPI_Request *request) {
  double record[4] = {rank, 1, 2, 3};
  MPI_File_iwrite_at(file, rank * sizeof record, record, 4, MPI_DOUBLE, request); // @origin
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  MPI_File file;
  MPI_Request request;
  MPI_File_open(MPI_COMM_WORLD, "steps.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                &file);
  log_step(file, rank, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Finalize();
}
