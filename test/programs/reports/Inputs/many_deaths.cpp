// One defect after another, of the kinds that another sanitizer could hide. No message ever comes.
#include <mpi.h>

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static MPI_Request request;
static std::jmp_buf target;

static void receive_into(void *buffer, int bytes) {
  MPI_Irecv(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
}

static void cancel() {
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

[[gnu::noinline]] static void frees() {
  void *block = std::malloc(40);
  receive_into(block, 8);
  std::free(block);
}

[[gnu::noinline]] static void deletes() {
  char *block = new char[41];
  receive_into(block + 30, 8);
  delete[] block;
}

[[gnu::noinline]] static void *reallocates() {
  void *block = std::malloc(42);
  receive_into(block, 8);
  return std::realloc(block, 100);
}

[[gnu::noinline]] static void overflows() {
  void *block = std::malloc(43);
  receive_into(block, 44);
  cancel();
  std::free(block);
}

static void (*volatile leave)() = [] { std::longjmp(target, 1); };

[[gnu::noinline]] static void is_skipped() {
  char skipped[16];
  receive_into(skipped, sizeof skipped);
  leave();
}

[[gnu::noinline]] static void jumps() {
  if (setjmp(target) == 0) is_skipped();
}

[[gnu::noinline]] static void returns() {
  char local[16];
  receive_into(local, sizeof local);
}

[[gnu::noinline]] static void fails() {
  char fenced[8];
  MPI_Comm_size(MPI_COMM_SELF, reinterpret_cast<int *>(fenced));
  MPI_Send(fenced, 1, MPI_BYTE, 99, 0, MPI_COMM_SELF);
}

/// Over red zones that a skipped frame has left behind, ASan would object to this.
[[gnu::noinline, gnu::no_sanitize_address]] static void uses_the_stack() {
  char bytes[4096];
  void *(*volatile fill)(void *, int, std::size_t) = std::memset;
  fill(bytes, 0, sizeof bytes);
}

static void on_error(MPI_Comm *, int *, ...) { leave(); }

/// With a dead buffer pending, the call that fails runs on ReqSan's side stack.
static void leaves_a_call_by_a_jump() {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  if (setjmp(target) == 0) fails();
  uses_the_stack();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char survivor[16];
  MPI_Request surviving;
  MPI_Irecv(survivor, sizeof survivor, MPI_BYTE, 0, 1, MPI_COMM_SELF, &surviving);
  frees();
  cancel();
  deletes();
  cancel();
  std::free(reallocates());
  cancel();
  overflows();
  jumps();
  cancel();
  returns();
  leaves_a_call_by_a_jump();
  cancel();
  MPI_Cancel(&surviving);
  MPI_Wait(&surviving, MPI_STATUS_IGNORE);
  MPI_Finalize();
  std::fputs("the end\n", stderr);
}
