// A request that is cached by its address finds a new variable there each time it is started.
// expect: clean
// leaves-unchecked: at some starts, nothing shows whether a new variable is there
// ranks: 1
// with: cached_plan.c
// flags: -pthread
// prints: done
#include "cached_plan.h"
#include "steps.h"
#include <stdint.h>
#include <stdio.h>

static MPI_Request own_plan = MPI_REQUEST_NULL;
static uintptr_t own_address;

static void in_this_file(void) {
  int inbox[4];
  if (own_address != (uintptr_t)inbox) {
    if (own_plan != MPI_REQUEST_NULL) MPI_Request_free(&own_plan);
    MPI_Recv_init(inbox, 4, MPI_INT, 0, 1, MPI_COMM_SELF, &own_plan);
    own_address = (uintptr_t)inbox;
  }
  MPI_Start(&own_plan);
  MPI_Send((int[4]){0}, 4, MPI_INT, 0, 1, MPI_COMM_SELF);
  MPI_Wait(&own_plan, MPI_STATUS_IGNORE);
}

static void *through_another_file(void *unused) {
  double vector[kLength];
  fill(vector);
  return unused;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_SERIALIZED);
  for (int step = 0; step < 3; ++step) in_this_file();
  in_this_file();
  for (int step = 0; step < 3; ++step) through_another_file(NULL);
  through_another_file(NULL);
  for (int step = 0; step < 3; ++step) {
    double vector[kLength];
    fill(vector);
  }
  for (int step = 0; step < 3; ++step) run_thread_to_its_end(through_another_file, NULL);
  drop_plan();
  MPI_Request_free(&own_plan);
  MPI_Finalize();
  puts("done");
}
