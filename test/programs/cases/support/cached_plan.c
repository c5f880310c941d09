#include "cached_plan.h"

#include <stdint.h>
#include <stdlib.h>

static MPI_Request plan = MPI_REQUEST_NULL;
static uintptr_t planned_for;
static int plans;

MPI_Request *start_filling(double *vector) {
  static const double source[kLength] = {42};
  if (planned_for != (uintptr_t)vector) {
    if (plan != MPI_REQUEST_NULL) MPI_Request_free(&plan);
    MPI_Recv_init(vector, kLength, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &plan);
    planned_for = (uintptr_t)vector;
    ++plans;
  }
  MPI_Start(&plan);
  MPI_Send(source, kLength, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
  return &plan;
}

void fill(double *vector) {
  MPI_Wait(start_filling(vector), MPI_STATUS_IGNORE);
  if (vector[0] != 42) abort();
}

int drop_plan(void) {
  const int made = plans;
  MPI_Request_free(&plan);
  planned_for = 0;
  plans = 0;
  return made;
}
