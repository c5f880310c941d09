// The threads' own stacks take most of the address space that the process may have.
// expect: clean
// only-at: -O2
// ranks: 1
// flags: -pthread
// prints: done
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { kThreads = 100, kStack = 8 << 20, kSlack = 128 << 20 };
static pthread_barrier_t all_are_up;

static void *idle(void *unused) {
  pthread_barrier_wait(&all_are_up);
  return unused;
}

static rlim_t bytes_mapped(void) {
  char text[64] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  if (fgets(text, sizeof text, file) == NULL) abort();
  fclose(file);
  return strtoul(text, NULL, 10) * 4096;
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  const rlim_t limit = bytes_mapped() + (rlim_t)kThreads * kStack + kSlack;
  setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
  pthread_t threads[kThreads];
  pthread_attr_t large;
  pthread_attr_init(&large);
  pthread_attr_setstacksize(&large, kStack);
  pthread_barrier_init(&all_are_up, NULL, kThreads);
  for (int i = 0; i < kThreads; ++i)
    if (pthread_create(&threads[i], &large, idle, NULL) != 0) abort();
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  MPI_Finalize();
  puts("done");
}
