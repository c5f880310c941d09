// A fiber has yielded inside MPI_Wait. The calls of other fibers are no callbacks of that call.
// expect: request-outlives-heap
// only-at: -O2
// ranks: 1
// library: yielding_wait.c
#include "steps.h"
#include <stdlib.h>
#include <ucontext.h>

extern void (*yield_to_scheduler)(void);
static ucontext_t scheduler, fiber;

static void yield(void) { swapcontext(&fiber, &scheduler); }

static void task(void) {
  static int inbox;
  MPI_Request request;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  static char stack[1 << 20];
  MPI_Request request;
  MPI_Init(&argc, &argv);
  yield_to_scheduler = yield;
  make_fiber(&fiber, task, stack, sizeof stack, NULL);
  swapcontext(&scheduler, &fiber);
  int *inbox = malloc(sizeof *inbox);
  MPI_Irecv(inbox, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &request); // @origin
  free(inbox);
}
