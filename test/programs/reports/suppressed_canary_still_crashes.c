// RUN: %mpicc -g -O0 -w -fstack-protector-all %s -o %t && echo 'canary-clobbered:*' > %t.supp
// RUN: %expect-exit 66 %mpiexec -n 1 %reqsan run %t 2>&1 | FileCheck %s --check-prefix=CANARY
// RUN: env REQSAN_OPTIONS=suppressions=%t.supp %expect-failure %mpiexec -n 1 %reqsan run %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=canary-clobbered
// CANARY: ERROR: ReqSan: canary-clobbered
// CHECK: ERROR: ReqSan: crash
#include <mpi.h>

static void receive(void) {
  static const char sent[16] = "more than eight";
  char inbox[8];
  MPI_Sendrecv(sent, 16, MPI_CHAR, 0, 0, inbox, 16, MPI_CHAR, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  receive();
  MPI_Finalize();
}
