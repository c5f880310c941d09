// An earlier receive had every right to the bytes where the canary of a later function lies.
// RUN: %mpicc -g -O0 -fstack-protector-all %s -o %t
// RUN: %expect-failure %mpiexec -n 1 %reqsan run %t 2>&1 | FileCheck %s --implicit-check-not=canary-clobbered
// CHECK: stack smashing detected
#include <mpi.h>
#include <string.h>

static void *(*volatile fill)(void *, int, size_t) = memset;

static void receive(void) {
  static const char sent[128];
  char inbox[128];
  MPI_Sendrecv(sent, 128, MPI_CHAR, 0, 0, inbox, 128, MPI_CHAR, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
}

static void smash(void) {
  char name[8];
  fill(name, 'x', 12);
}

static void go_deeper(void) { smash(); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  receive();
  go_deeper();
  MPI_Finalize();
}
