// MPI ends in the destructor of a global, after exit has been called.
// expect: clean
// posts-nothing: it is about the exit alone
// only-at: -O2
#include <cstdlib>
#include <mpi.h>

namespace {

struct Session {
  ~Session() { MPI_Finalize(); }
} session;

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::exit(0);
}
