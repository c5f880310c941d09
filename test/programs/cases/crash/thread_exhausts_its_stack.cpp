// The thread has never called MPI.
// expect: crash
// ranks: 1
// build: plain
// only-at: -O2
// says: the stack is exhausted
// says: descend
#include <mpi.h>
#include <thread>

namespace {

volatile int bottom = -1;

[[gnu::noinline]] int descend(int depth) {
  volatile int scratch[256];
  scratch[0] = depth;
  return depth == bottom ? 0 : descend(depth + 1) + scratch[0];
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::thread([] { bottom = descend(0); }).join();
  MPI_Finalize();
}
