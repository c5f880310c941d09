// A fiber yields inside MPI_Wait and ends on another thread. Then its stack is unmapped.
// expect: clean
// only-at: -O2
// ranks: 1
// flags: -pthread
// library: yielding_wait.c
#include "steps.h"
#include <sys/mman.h>
#include <ucontext.h>

enum { kStack = 1 << 20 };
extern void (*yield_to_scheduler)(void);
static ucontext_t scheduler, fiber;

static void yield(void) { swapcontext(&fiber, &scheduler); }

static void task(void) {
  int inbox;
  MPI_Request request;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void *resume(void *unused) {
  const int message = 1;
  MPI_Send(&message, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  swapcontext(&scheduler, &fiber);
  return unused;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  yield_to_scheduler = yield;
  void *stack = mmap(NULL, kStack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  make_fiber(&fiber, task, stack, kStack, &scheduler);
  swapcontext(&scheduler, &fiber);
  run_thread_to_its_end(resume, NULL);
  munmap(stack, kStack);
  PMPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
