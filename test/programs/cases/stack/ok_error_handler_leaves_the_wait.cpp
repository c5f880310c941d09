// A truncated receive has ended, although its wait never returns: the handler throws, or jumps.
// expect: clean
// ranks: 1
#include <csetjmp>
#include <mpi.h>

static std::jmp_buf on_error;
static bool jumps;

static void leave(MPI_Comm *, int *code, ...) {
  if (jumps) std::longjmp(on_error, 1);
  throw *code;
}

__attribute__((noinline)) static void receive_too_little() {
  static const int message[2] = {1, 2};
  int inbox;
  MPI_Request request;
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  // Open MPI sees no truncation in an eager message to oneself.
  MPI_Ssend(message, 2, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(leave, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  static int errors = 0;
  try {
    receive_too_little();
  } catch (int) {
    ++errors;
  }
  jumps = true;
  if (setjmp(on_error) == 0)
    receive_too_little();
  else
    ++errors;
  MPI_Finalize();
  return errors != 2;
}
