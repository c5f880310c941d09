// Exceptions pass through long functions, and end the life of no pending buffer.
// expect: clean
// ranks: 1
// prints: caught 4, received 7
#include "many_buffers.h"

#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

static int caught = 0;
static int received = 0;
static std::jmp_buf way_out;
static const int seven = 7;

[[gnu::noinline]] static void fail() { throw 1; }

static void catches_under_a_receive() {
  MANY_BUFFERS;
  int reply = 0;
  MPI_Request request;
  MPI_Irecv(&reply, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  try {
    fail();
  } catch (int) {
    ++caught;
  }
  MPI_Send(&seven, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  received = reply;
}

struct Waiter {
  MPI_Request request = MPI_REQUEST_NULL;
  ~Waiter() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
};

static void waits_while_unwinding() {
  MANY_BUFFERS;
  int reply = 0;
  Waiter waiter;
  MPI_Irecv(&reply, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &waiter.request);
  MPI_Send(&seven, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  fail();
}

// This function leaves its record of live variables behind, in what becomes the next one's array.
static char *volatile left_behind;

static void jumps_out() {
  MANY_BUFFERS;
  char text[8] = {};
  MPI_Bcast(text, 8, MPI_CHAR, 0, MPI_COMM_SELF);
  left_behind = text;
  std::longjmp(way_out, 1);
}

static void reuses_the_frame() {
  char scratch[8192];
  MANY_BUFFERS;
  const auto offset =
      reinterpret_cast<std::uintptr_t>(left_behind) - reinterpret_cast<std::uintptr_t>(scratch);
  if (offset < sizeof scratch - 16) std::memset(scratch + offset, 0, 16);
  left_behind = scratch;
  fail();
}

constexpr std::size_t kPage = 4096;
static void *protected_page;

static void protects_a_page() {
  MANY_BUFFERS;
  alignas(kPage) char stack[16 * kPage];
  protected_page = stack + 12 * kPage;
  mprotect(protected_page, kPage, PROT_NONE);
  fail();
}

[[gnu::noinline]] static void call(void (*function)()) {
  try {
    if (setjmp(way_out) == 0) function();
  } catch (int) {
    ++caught;
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  call(catches_under_a_receive);
  call(waits_while_unwinding);
  call(jumps_out);
  call(reuses_the_frame);
  call(protects_a_page);
  mprotect(protected_page, kPage, PROT_READ | PROT_WRITE);
  std::printf("caught %d, received %d\n", caught, received);
  MPI_Finalize();
}
