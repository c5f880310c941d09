// The threads' own stacks take most of the address space that the process may have.
// expect: clean
// posts-nothing: it is about the start of threads alone
// only-at: -O2
// ranks: 1
// flags: -pthread
// prints: done
#include "idle_threads.h"
#include "steps.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { kThreads = 100, kStack = 8 << 20, kSlack = 128 << 20 };

static rlim_t bytes_mapped(void) {
  char text[64] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  if (fgets(text, sizeof text, file) == NULL) abort();
  fclose(file);
  return strtoul(text, NULL, 10) * 4096;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_FUNNELED);
  const rlim_t limit = bytes_mapped() + (rlim_t)kThreads * kStack + kSlack;
  setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
  run_idle_threads(kThreads, kStack);
  MPI_Finalize();
  puts("done");
}
