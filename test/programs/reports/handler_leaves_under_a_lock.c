// A signal falls while the runtime's allocator holds its lock, and the handler calls _exit.
// RUN: %reqsan-cc -g %s -rdynamic -o %t
// RUN: rm -rf %t.d && %expect-exit 5 env REQSAN_OPTIONS=report_dir=%t.d %time-limit %t
// RUN: %expect-exit 3 %reqsan report %t.d
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { kChunkOfRuntime = 256 << 10, kMany = 100000 };

static volatile int is_armed;

static void leave(int number) { _exit(number == SIGUSR1 ? 5 : 1); }

// The allocator maps its chunks by this, under its lock.
long syscall(long number, ...) {
  long words[6];
  va_list rest;
  va_start(rest, number);
  for (int i = 0; i < 6; ++i) words[i] = va_arg(rest, long);
  va_end(rest);
  if (is_armed && number == SYS_mmap && words[1] == kChunkOfRuntime) raise(SIGUSR1);
  long (*next)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
  return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

int main(int argc, char **argv) {
  static int inboxes[kMany];
  MPI_Request request;
  MPI_Init(&argc, &argv);
  signal(SIGUSR1, leave);
  is_armed = 1;
  for (int i = 0; i < kMany; ++i) MPI_Irecv(&inboxes[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  abort();
}
