// Live buffers lie below the stack pointer, on suspended fibers, in grown frames, and on the stack
// of another thread than the one that posts them, where a recorded frame has just been.
// expect: clean
// build: plain
// ranks: 1
// flags: -pthread
#include <alloca.h>
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

enum { kStackSize = 1 << 18 };
static ucontext_t scheduler, fiber;
static MPI_Request pending;

static void finish(MPI_Request *request) {
  MPI_Cancel(request);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void listen_on(int *inbox, MPI_Request *request) {
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, request);
}

static void run_fiber(void) {
  int inbox;
  MPI_Request request;
  listen_on(&inbox, &request);
  swapcontext(&fiber, &scheduler);
  finish(&request);
}

__attribute__((noinline)) static void schedule(char *stack) {
  int inbox;
  MPI_Request request;
  listen_on(&inbox, &request);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = kStackSize};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, run_fiber, 0);
  swapcontext(&scheduler, &fiber);
  MPI_Barrier(MPI_COMM_SELF);
  swapcontext(&scheduler, &fiber);
  finish(&request);
}

__attribute__((noinline)) static void recurse(int depth) {
  MPI_Request requests[2];
  int inbox;
  listen_on(&inbox, &requests[0]);
  listen_on(alloca(depth + sizeof(int)), &requests[1]);
  if (depth > 0) recurse(depth - 1);
  finish(&requests[0]);
  finish(&requests[1]);
}

static void *post_for_owner(void *inbox) {
  listen_on(inbox, &pending);
  return NULL;
}

__attribute__((noinline)) static void receive_into_frame(int by_helper) {
  int inbox;
  pthread_t helper;
  if (by_helper) {
    pthread_create(&helper, NULL, post_for_owner, &inbox);
    pthread_join(helper, NULL);
  } else {
    listen_on(&inbox, &pending);
  }
  finish(&pending);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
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
