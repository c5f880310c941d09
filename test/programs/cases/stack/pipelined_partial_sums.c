// A pipelined solver starts a reduction of its partial sums and returns, to overlap it with other
// work. The result lives in the caller, but the contribution is a local array.
// expect: request-outlives-stack
// object: partial
#include <mpi.h>

enum { ROWS = 256 };

struct norms {
  double value[2];
  MPI_Request request;
};

static void norms_begin(struct norms *norms, const double *residual, const double *direction) {
  double partial[2] = {0, 0};
  for (int row = 0; row < ROWS; ++row) {
    partial[0] += residual[row] * residual[row];
    partial[1] += residual[row] * direction[row];
  }
  // @origin
  MPI_Iallreduce(partial, norms->value, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &norms->request);
}

static double norms_end(struct norms *norms) {
  MPI_Wait(&norms->request, MPI_STATUS_IGNORE);
  return norms->value[0] / norms->value[1];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static double residual[ROWS], direction[ROWS], product[ROWS];
  for (int row = 0; row < ROWS; ++row) residual[row] = direction[row] = 1 + row % 3;
  struct norms norms;
  norms_begin(&norms, residual, direction);
  for (int row = 0; row < ROWS; ++row) product[row] = 4 * direction[row];
  double step = norms_end(&norms);
  for (int row = 0; row < ROWS; ++row) residual[row] -= step * product[row];
  MPI_Finalize();
}
