// A timer's handler jumps out of a computation, now and then from inside a check that holds a lock.
// expect: request-outlives-heap
// only-at: -O0
// ranks: 1
#include "steps.h"
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <ucontext.h>

enum { kJumps = 3000 };
static sigjmp_buf restart;
int *volatile escaped;

static void jump(int signal_number) { siglongjmp(restart, signal_number); }

static void step(void) {
  int local = 0;
  escaped = &local;
  escaped = NULL;
}

// A buffer with bytes on both sides of the fiber's stack makes each death search under a lock.
static void post_around_stack(MPI_Request *request) {
  MPI_Aint places[2];
  MPI_Datatype both;
  MPI_Get_address("constant", &places[0]);
  MPI_Get_address(request, &places[1]);
  MPI_Type_create_hindexed_block(2, 1, places, MPI_CHAR, &both);
  MPI_Type_commit(&both);
  MPI_Send_init(MPI_BOTTOM, 1, both, 0, 0, MPI_COMM_SELF, request);
  MPI_Type_free(&both);
}

static void compute(void) {
  static volatile int jumps;
  sigsetjmp(restart, 1);
  if (++jumps == kJumps) return;
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 30}}, NULL);
  for (;;) step();
}

int main(int argc, char **argv) {
  static char stack[1 << 20];
  static ucontext_t home, fiber;
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarm, NULL); // for the library's threads
  MPI_Init(&argc, &argv);
  sigprocmask(SIG_UNBLOCK, &alarm, NULL);
  signal(SIGALRM, jump);

  MPI_Request idle, request;
  post_around_stack(&idle);
  make_fiber(&fiber, compute, stack, sizeof stack, &home);
  swapcontext(&home, &fiber);

  int *inbox = malloc(sizeof *inbox);
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  free(inbox);
}
