// The defect is on a fiber, whose stack is too small for writing a report.
// expect: request-outlives-stack
// ranks: 1
// object: inbox
#include "steps.h"
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, STACK_BYTES = 6 * PAGE };
static ucontext_t scheduler, fiber;
static MPI_Request request;

static void listen(void) {
  int inbox;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *pages = mmap(NULL, STACK_BYTES + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + PAGE, STACK_BYTES, PROT_READ | PROT_WRITE);
  make_fiber(&fiber, listen, pages + PAGE, STACK_BYTES, &scheduler);
  swapcontext(&scheduler, &fiber);
  cancel_and_wait(&request);
  MPI_Finalize();
}
