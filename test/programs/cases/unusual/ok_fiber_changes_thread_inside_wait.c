// A fiber yields inside MPI_Wait and ends on another thread. Then its stack is unmapped.
// expect: clean
// only-at: -O2
// ranks: 1
// flags: -pthread
// library: yielding_wait.c
#include <mpi.h>
#include <pthread.h>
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
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  yield_to_scheduler = yield;
  void *stack = mmap(NULL, kStack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = kStack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, task, 0);
  swapcontext(&scheduler, &fiber);
  pthread_t thief;
  pthread_create(&thief, NULL, resume, NULL);
  pthread_join(thief, NULL);
  munmap(stack, kStack);
  PMPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
