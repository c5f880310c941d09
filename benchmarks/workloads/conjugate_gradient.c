// Conjugate gradients for a seven-point operator on a periodic slab of 48 planes of 48 by 48 cells
// for each rank. The inner planes are multiplied while the outer two travel.
#include "measure.h"

#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 48, PLANE = SIDE * SIDE, CELLS = SIDE * PLANE, ITERATIONS_PER_SLICE = 4 };

struct Solver {
  double *solution, *residual, *product;
  double *direction; // with a ghost plane on either side
  double norm;
  int below, above;
};

static double dot(const double *left, const double *right) {
  double own = 0, sum = 0;
  for (int i = 0; i < CELLS; ++i) own += left[i] * right[i];
  MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

static void multiply_plane(const struct Solver *solver, int plane) {
  const double *from = solver->direction + (ptrdiff_t)plane * PLANE;
  double *to = solver->product + (ptrdiff_t)plane * PLANE;
  for (int i = 0; i < PLANE; ++i) to[i] = 6.001 * from[i] - from[i - PLANE] - from[i + PLANE];
  for (int i = 1; i < PLANE; ++i) to[i] -= from[i - 1];
  for (int i = 1; i < PLANE; ++i) to[i - 1] -= from[i];
  for (int i = SIDE; i < PLANE; ++i) to[i] -= from[i - SIDE];
  for (int i = SIDE; i < PLANE; ++i) to[i - SIDE] -= from[i];
}

static void multiply(const struct Solver *solver) {
  double *cells = solver->direction;
  MPI_Request requests[4];
  MPI_Irecv(cells - PLANE, PLANE, MPI_DOUBLE, solver->below, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(cells + CELLS, PLANE, MPI_DOUBLE, solver->above, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(cells + CELLS - PLANE, PLANE, MPI_DOUBLE, solver->above, 0, MPI_COMM_WORLD,
            &requests[2]);
  MPI_Isend(cells, PLANE, MPI_DOUBLE, solver->below, 1, MPI_COMM_WORLD, &requests[3]);
  for (int plane = 1; plane < SIDE - 1; ++plane) multiply_plane(solver, plane);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  multiply_plane(solver, 0);
  multiply_plane(solver, SIDE - 1);
}

static void iterate(void *state) {
  struct Solver *solver = state;
  for (int iteration = 0; iteration < ITERATIONS_PER_SLICE; ++iteration) {
    multiply(solver);
    const double step = solver->norm / dot(solver->direction, solver->product);
    for (int i = 0; i < CELLS; ++i) solver->solution[i] += step * solver->direction[i];
    for (int i = 0; i < CELLS; ++i) solver->residual[i] -= step * solver->product[i];
    const double norm = dot(solver->residual, solver->residual);
    const double weight = norm / solver->norm;
    for (int i = 0; i < CELLS; ++i)
      solver->direction[i] = solver->residual[i] + weight * solver->direction[i];
    solver->norm = norm;
  }
}

static double *zeros(int count) {
  return memset(allocate(count * sizeof(double)), 0, count * sizeof(double));
}

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  struct Solver solver = {.solution = zeros(CELLS),
                          .residual = zeros(CELLS),
                          .product = zeros(CELLS),
                          .direction = zeros(CELLS + 2 * PLANE) + PLANE,
                          .below = (rank + ranks - 1) % ranks,
                          .above = (rank + 1) % ranks};
  for (int i = 0; i < CELLS; ++i) solver.direction[i] = solver.residual[i] = (i + rank) % 101;
  solver.norm = dot(solver.residual, solver.residual);

  time_slices(iterate, &solver, ITERATIONS_PER_SLICE);

  uint64_t result = 0;
  memcpy(&result, &solver.solution[CELLS / 2], sizeof result);
  free(solver.solution);
  free(solver.residual);
  free(solver.product);
  free(solver.direction - PLANE);
  finish_workload(result);
  return 0;
}
