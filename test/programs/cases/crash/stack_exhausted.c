// Endless recursion leaves the signal handler no room on the stack.
// expect: crash
// ranks: 1
// says: descend
// says: the stack is exhausted
// says: ... the same, up to #
#include <mpi.h>

static volatile int bottom = -1;

__attribute__((noinline)) static int descend(int depth) {
  volatile int scratch[1024];
  scratch[0] = depth;
  return depth == bottom ? 0 : descend(depth + 1) + scratch[0];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int sum = descend(0);
  MPI_Finalize();
  return sum;
}
