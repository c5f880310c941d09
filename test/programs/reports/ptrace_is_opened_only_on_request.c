// RUN: %reqsan-cc %s -rdynamic -o %t
// RUN: %time-limit %t | FileCheck %s --check-prefix=CLOSED
// RUN: env REQSAN_OPTIONS=allow_ptrace=1 %time-limit %t | FileCheck %s --check-prefix=OPEN
// CLOSED: ReqSan let 0 in
// OPEN: ReqSan let 1 in
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/prctl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int was_opened;

// The MPI libraries make this call too, for their own copies between ranks.
int prctl(int option) {
  Dl_info caller;
  if (option == PR_SET_PTRACER && dladdr(__builtin_return_address(0), &caller) != 0 &&
      strstr(caller.dli_fname, "libreqsan") != NULL)
    was_opened = 1;
  return 0;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  printf("ReqSan let %d in\n", was_opened);
  MPI_Finalize();
}
