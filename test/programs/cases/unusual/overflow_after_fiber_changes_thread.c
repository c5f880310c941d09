// The wrapper yields before it calls MPI, and goes on in another thread. Its buffer is still known.
// expect: buffer-overflow
// object: header
// ranks: 1
// flags: -pthread
#include "steps.h"
#include <stdlib.h>
#include <ucontext.h>

enum { kStack = 1 << 20 };
static ucontext_t scheduler, fiber;

__attribute__((noinline)) static void broadcast(int *values, int count) {
  swapcontext(&fiber, &scheduler);
  MPI_Bcast(values, count, MPI_INT, 0, MPI_COMM_SELF); // @origin
}

static void task(void) {
  int header[4] = {0};
  broadcast(header, 5);
}

static void *resume(void *unused) {
  swapcontext(&scheduler, &fiber);
  return unused;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  make_fiber(&fiber, task, malloc(kStack), kStack, &scheduler);
  resume(NULL);
  run_thread_to_its_end(resume, NULL);
  MPI_Finalize();
}
