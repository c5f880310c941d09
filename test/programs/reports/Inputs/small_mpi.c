// Just enough of an MPI library with a scheduler and a lock. DEFECT in the environment picks one.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int is_locked;

static void lock(void) {
  if (is_locked++) abort();
}

static int has_defect(const char *name) {
  const char *defect = getenv("DEFECT");
  return defect && strcmp(defect, name) == 0;
}

static const void *volatile scheduled;

static void sched_recv(void *buffer, int count, MPI_Datatype type, void *schedule) {
  scheduled = buffer;
}

static void sched_free(void *schedule) { scheduled = NULL; }

static void plan_barrier(void) {
  static int kept;
  int token = 0;
  sched_recv(has_defect("stack") ? &token : &kept, 1, MPI_INT, &is_locked);
  int *temporary = malloc(sizeof *temporary);
  if (has_defect("heap")) sched_recv(temporary, 1, MPI_INT, &is_locked);
  free(temporary);
}

int PMPI_Ibarrier(MPI_Comm comm, MPI_Request *request) {
  lock();
  plan_barrier();
  --is_locked;
  return MPI_SUCCESS;
}

int PMPI_Wait(MPI_Request *request, MPI_Status *status) {
  sched_free(&is_locked);
  return MPI_SUCCESS;
}

int PMPI_Initialized(int *flag) {
  *flag = 1;
  return MPI_SUCCESS;
}

int PMPI_Finalized(int *flag) {
  *flag = 0;
  return MPI_SUCCESS;
}

int PMPI_Type_get_envelope(MPI_Datatype type, int *a, int *b, int *c, int *combiner) {
  lock();
  return MPI_ERR_TYPE;
}
