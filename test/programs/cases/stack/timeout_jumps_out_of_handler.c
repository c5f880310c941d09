// A signal handler on a stack of its own jumps past a frame with a receive pending.
// expect: request-outlives-stack
// ranks: 1
// says: a longjmp left its scope in ask
// also-at: -O2 -D_FORTIFY_SOURCE=2
#include "steps.h"
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static sigjmp_buf on_timeout;
static MPI_Request request;
static char handler_stack[1 << 16];

static void time_out(int number) { siglongjmp(on_timeout, number); }

__attribute__((noinline)) static int ask(void) {
  int reply;
  MPI_Irecv(&reply, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  raise(SIGALRM);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return reply;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = time_out, .sa_flags = SA_ONSTACK}, NULL);
  if (sigsetjmp(on_timeout, 1) == 0) ask();
  cancel_and_wait(&request);
  MPI_Finalize();
}
