// The states jump to each other directly and through a pointer, and hand global buffers on.
// expect: clean
// posts-nothing: it makes only blocking calls
// ranks: 1
// only-at: -O2
// only-at: -O2 --reqsan-accesses
// prints: done
#include <mpi.h>
#include <stdio.h>

static int sent, received;
int (*next_state)(long left);

static void trace(long left) { (void)left; }

__attribute__((noinline)) static int exchange(const int *from, int *into, long left) {
  MPI_Sendrecv(from, 1, MPI_INT, 0, 0, into, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  return next_state(left - 1);
}

static int choose(long left) {
  if (left == 0) return 0;
  const int result = exchange(&sent, &received, left);
  trace(left);
  return result;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  next_state = choose;
  const int result = choose(1000000);
  MPI_Finalize();
  puts("done");
  return result;
}
