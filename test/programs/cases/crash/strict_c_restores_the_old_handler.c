// expect: crash
// ranks: 1
// only-at: -O2 -std=c11
// says: SIGSEGV: a write to address 0x0
#include <mpi.h>
#include <signal.h>

static int *volatile missing;

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  signal(SIGSEGV, signal(SIGSEGV, SIG_IGN));
  *missing = 1;
  MPI_Finalize();
}
