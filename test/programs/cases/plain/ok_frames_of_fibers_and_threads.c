// Live buffers lie below the stack pointer, on suspended fibers, in grown frames, and on the stack
// of another thread than the one that posts them, where a recorded frame has just been.
// expect: clean
// build: plain
// ranks: 1
// flags: -pthread
#include "steps.h"
#include <alloca.h>
#include <stdlib.h>
#include <ucontext.h>

enum { kStackSize = 1 << 18 };
static ucontext_t scheduler, fiber;
static MPI_Request pending;

static void listen_on(int *inbox, MPI_Request *request) {
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, request);
}

static void run_fiber(void) {
  int inbox;
  MPI_Request request;
  listen_on(&inbox, &request);
  swapcontext(&fiber, &scheduler);
  cancel_and_wait(&request);
}

__attribute__((noinline)) static void schedule(char *stack) {
  int inbox;
  MPI_Request request;
  listen_on(&inbox, &request);
  make_fiber(&fiber, run_fiber, stack, kStackSize, &scheduler);
  swapcontext(&scheduler, &fiber);
  MPI_Barrier(MPI_COMM_SELF);
  swapcontext(&scheduler, &fiber);
  cancel_and_wait(&request);
}

__attribute__((noinline)) static void recurse(int depth) {
  MPI_Request requests[2];
  int inbox;
  listen_on(&inbox, &requests[0]);
  listen_on(alloca(depth + sizeof(int)), &requests[1]);
  if (depth > 0) recurse(depth - 1);
  cancel_and_wait(&requests[0]);
  cancel_and_wait(&requests[1]);
}

static void *post_for_owner(void *inbox) {
  listen_on(inbox, &pending);
  return NULL;
}

__attribute__((noinline)) static void receive_into_frame(int by_helper) {
  int inbox;
  if (by_helper)
    run_thread_to_its_end(post_for_owner, &inbox);
  else
    listen_on(&inbox, &pending);
  cancel_and_wait(&pending);
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_SERIALIZED);
  char local_stack[kStackSize];
  char *heap_stack = malloc(kStackSize);
  schedule(local_stack);
  schedule(heap_stack);
  free(heap_stack);
  recurse(300);
  receive_into_frame(argc == 0);
  receive_into_frame(argc != 0);
  MPI_Finalize();
}
