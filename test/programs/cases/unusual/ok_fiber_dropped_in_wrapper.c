// A fiber is never resumed after it yields inside a wrapper. Its stack then serves as a buffer.
// expect: clean
// posts-nothing: it makes only blocking calls
// ranks: 1
#include "steps.h"
#include <stdint.h>
#include <stdlib.h>
#include <ucontext.h>

enum { kStack = 1 << 20 };
static ucontext_t scheduler, fiber;
static uintptr_t last_buffer;

__attribute__((noinline)) static void broadcast(char *bytes, int count) {
  MPI_Bcast(bytes, count, MPI_BYTE, 0, MPI_COMM_SELF);
  last_buffer = (uintptr_t)bytes;
  swapcontext(&fiber, &scheduler);
}

static void task(void) {
  char header[16] = {0};
  broadcast(header, sizeof header);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *stack = calloc(kStack + 64, 1);
  make_fiber(&fiber, task, stack, kStack, NULL);
  swapcontext(&scheduler, &fiber);
  MPI_Bcast(stack + (last_buffer - (uintptr_t)stack), 64, MPI_BYTE, 0, MPI_COMM_SELF);
  free(stack);
  MPI_Finalize();
}
