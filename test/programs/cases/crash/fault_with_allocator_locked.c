// With a second thread, malloc takes its lock. It then follows a bad link, inside MPI_Init.
// expect: crash
// ranks: 1
// build: plain
// only-at: -O2
// says: crash on rank 0 of 1
// says: SIGSEGV during MPI_Init
// says: The fault is in the allocator
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void (*volatile release)(void *) = free;
static void *volatile blocks[2];

static void *idle(void *unused) {
  pause();
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
  blocks[0] = malloc(50000);
  blocks[1] = malloc(50000);
  release(blocks[0]);
  ((void *volatile *)blocks[0])[1] = (void *)64;
  MPI_Init(&argc, &argv); // @origin
  MPI_Finalize();
}
