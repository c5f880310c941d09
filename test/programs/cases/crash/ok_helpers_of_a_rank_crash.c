// A probe in a forked child before MPI_Init, and a helper program afterwards. Neither is the rank.
// expect: clean
// posts-nothing: it is about signals alone
// only-at: -O2
#include <mpi.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int child_was_killed(void) {
  int status = 0;
  wait(&status);
  return WIFSIGNALED(status);
}

int main(int argc, char **argv) {
  if (argc > 1) abort();
  if (fork() == 0) abort();
  int killed = child_was_killed();
  MPI_Init(&argc, &argv);
  if (fork() == 0) execl(argv[0], argv[0], "helper", NULL);
  killed += child_was_killed();
  MPI_Finalize();
  return killed != 2;
}
