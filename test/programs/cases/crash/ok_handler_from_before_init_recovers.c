// The program probes memory under its own handler, and a forked child crashes on its own account.
// expect: clean
// posts-nothing: it is about signals alone
// ranks: 1
// build: plain
// only-at: -O2
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sigjmp_buf recovery;
static volatile int *volatile missing;

static void recover(int number) { siglongjmp(recovery, number); }

int main(int argc, char **argv) {
  const struct sigaction action = {.sa_handler = recover};
  sigaction(SIGSEGV, &action, NULL);
  MPI_Init(&argc, &argv);
  if (sigsetjmp(recovery, 1) == 0) *missing = 1;
  struct sigaction present;
  sigaction(SIGSEGV, NULL, &present);

  signal(SIGFPE, SIG_DFL);
  if (fork() == 0) _exit(raise(SIGFPE));
  int status = 0;
  wait(&status);
  MPI_Finalize();
  return present.sa_handler != recover || WTERMSIG(status) != SIGFPE;
}
