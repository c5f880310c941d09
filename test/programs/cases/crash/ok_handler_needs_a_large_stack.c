// With no signal stack of the program's, SA_ONSTACK means the thread's own.
// expect: clean
// posts-nothing: it is about signals alone
// ranks: 1
// only-at: -O2
#include "steps.h"
#include <signal.h>

static volatile sig_atomic_t was_handled;

static void handle(int signal_number) {
  volatile char room[2 << 20];
  for (int i = sizeof room - 1; i >= 0; --i) room[i] = (char)signal_number;
  was_handled = room[0] != 0;
}

static void *work(void *argument) {
  raise(SIGUSR1);
  return argument;
}

int main(int argc, char **argv) {
  init_at_level(&argc, &argv, MPI_THREAD_FUNNELED);
  const struct sigaction action = {.sa_handler = handle, .sa_flags = SA_ONSTACK};
  sigaction(SIGUSR1, &action, NULL);
  run_thread_to_its_end(work, NULL);
  MPI_Finalize();
  return !was_handled;
}
