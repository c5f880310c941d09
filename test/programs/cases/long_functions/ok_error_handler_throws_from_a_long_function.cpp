// An exception comes out of the MPI call to which a long function has passed a small variable. The
// next buffer at that place is larger, and must not be taken for the variable.
// expect: clean
// ranks: 1
// prints: caught
// posts-nothing: it has only blocking calls
#include "many_buffers.h"

#include <cstdint>
#include <cstdio>

static std::uintptr_t place_of_small;

static void throw_error(MPI_Comm * /*comm*/, int *code, ...) { throw *code; }

static void send_to_nobody() {
  MANY_BUFFERS;
  char small = 0;
  place_of_small = reinterpret_cast<std::uintptr_t>(&small);
  MPI_Send(&small, 1, MPI_CHAR, 99, 0, MPI_COMM_SELF);
}

[[gnu::noinline]] static void reuse_the_place() {
  char large[16384] = {};
  const std::uintptr_t offset = place_of_small - reinterpret_cast<std::uintptr_t>(large);
  // The pass does not follow a pointer through a number.
  const volatile auto address = reinterpret_cast<std::uintptr_t>(large + offset % sizeof large);
  MPI_Bcast(reinterpret_cast<char *>(address), 2, MPI_CHAR, 0, MPI_COMM_SELF);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(throw_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
  try {
    send_to_nobody();
  } catch (int) {
    std::puts("caught");
  }
  reuse_the_place();
  MPI_Finalize();
}
