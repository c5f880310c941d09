// Two contexts jump to and fro with receives pending in both. The fiber's stack is an array of main.
// expect: clean
// ranks: 1
#include "steps.h"
#include <setjmp.h>
#include <ucontext.h>

static jmp_buf scheduler, fiber;
static int sum;

static void receive_around_switch(int tag, jmp_buf here, jmp_buf there) {
  int incoming;
  MPI_Request request;
  MPI_Irecv(&incoming, 1, MPI_INT, 0, tag, MPI_COMM_SELF, &request);
  if (_setjmp(here) == 0) _longjmp(there, 1);
  MPI_Send(&tag, 1, MPI_INT, 0, tag, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  sum += incoming;
}

static void run_fiber(void) {
  receive_around_switch(1, fiber, scheduler);
  _longjmp(scheduler, 1);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char stack[1 << 18];
  static ucontext_t context;
  make_fiber(&context, run_fiber, stack, sizeof stack, NULL);
  if (_setjmp(scheduler) == 0) setcontext(&context);
  receive_around_switch(2, scheduler, fiber);
  MPI_Finalize();
  return sum != 3;
}
