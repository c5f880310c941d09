// The wrapper yields before it calls MPI, and goes on in another thread. Its buffer is still known.
// expect: buffer-overflow
// object: header
// ranks: 1
// flags: -pthread
#include <mpi.h>
#include <pthread.h>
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
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = malloc(kStack), .ss_size = kStack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, task, 0);
  resume(NULL);
  pthread_t thief;
  pthread_create(&thief, NULL, resume, NULL);
  pthread_join(thief, NULL);
  MPI_Finalize();
}
