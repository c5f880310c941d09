// In strict C, signal() is another function of glibc. It must not hand out ReqSan's handler.
// expect: clean
// posts-nothing: it is about signals alone
// ranks: 1
// only-at: -O2 -std=c11
#include <mpi.h>
#include <signal.h>

static volatile sig_atomic_t was_handled;

static void handle(int signal_number) { was_handled = signal_number; }

int main(int argc, char **argv) {
  if (signal(SIGABRT, handle) != SIG_DFL) return 1;
  raise(SIGABRT);
  MPI_Init(&argc, &argv);
  MPI_Finalize();
  return was_handled != SIGABRT;
}
