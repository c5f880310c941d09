// The fault is in the program's own buffer, but the second signal has no address.
// expect: crash
// ranks: 1
// only-at: -O2
// says: the process raised it itself
// never-says: The fault is in the library
#include <mpi.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>

static void raise_again(int signal_number) {
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const struct sigaction action = {.sa_handler = raise_again, .sa_flags = SA_NODEFER};
  sigaction(SIGSEGV, &action, NULL);
  int *sums = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Allreduce(&argc, sums, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
}
