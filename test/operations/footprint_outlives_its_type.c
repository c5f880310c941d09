// An operation keeps the footprint of a type that is freed, and a type that gets the handle of an
// earlier one has its own.

// RUN: %reqsan-cc -g %s -o %t
// RUN: env REQSAN_OPTIONS=halt_on_error=0 %expect-exit 66 %mpiexec -n 1 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=ERROR %if mpich %{ --check-prefixes=CHECK,MPICH %}
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>

enum { kPage = 4096 };

static MPI_Datatype two_bytes_apart(int pages) {
  MPI_Datatype type;
  MPI_Type_vector(2, 1, pages * kPage, MPI_BYTE, &type);
  MPI_Type_commit(&type);
  return type;
}

static char *receive_and_free(MPI_Datatype type, MPI_Request *request) {
  char *pages = mmap(NULL, 4 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Irecv(pages, 1, type, 0, 0, MPI_COMM_SELF, request);
  MPI_Type_free(&type);
  return pages;
}

static void unmap(const char *what, char *pages, int page) {
  fprintf(stderr, "unmapping %s\n", what);
  munmap(pages + page * kPage, kPage);
}

static void complete(MPI_Request *request) {
  MPI_Send("ab", 2, MPI_BYTE, 0, 0, MPI_COMM_SELF);
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Request request;
  const MPI_Datatype first = two_bytes_apart(2);
  char *pages = receive_and_free(first, &request);
  unmap("the first type's gap", pages, 1);
  unmap("the first type's end", pages, 2);
  // CHECK: unmapping the first type's end
  // CHECK-NEXT: ERROR: ReqSan: request-outlives-heap
  complete(&request);

  const MPI_Datatype second = two_bytes_apart(3);
  // Open MPI's handles are heap addresses, which need not come again.
  fprintf(stderr, "the handle is %s\n", second == first ? "reused" : "new");
  // MPICH: the handle is reused
  pages = receive_and_free(second, &request);
  unmap("the second type's gap", pages, 2);
  unmap("the second type's end", pages, 3);
  // CHECK: unmapping the second type's end
  // CHECK-NEXT: ERROR: ReqSan: request-outlives-heap
  complete(&request);
  MPI_Finalize();
}
