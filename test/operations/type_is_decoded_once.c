// RUN: %mpicc -shared -fPIC %S/Inputs/count_decodings.c -o %t.so
// RUN: %reqsan-cc %s %t.so -o %t
// RUN: %mpiexec -n 1 %t | FileCheck %s

// CHECK: first post: {{[1-9][0-9]*}} envelopes
// CHECK: later posts: 0 envelopes
#include <mpi.h>
#include <stdio.h>

extern int envelopes_asked_for;

static void exchange(MPI_Datatype type, int count) {
  int sent[64] = {0};
  int received[64];
  MPI_Request requests[2];
  MPI_Irecv(received, count, type, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Isend(sent, count, type, 0, 0, MPI_COMM_SELF, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Ibcast(sent, count, type, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 3, MPI_INT, &column);
  MPI_Type_commit(&column);

  envelopes_asked_for = 0;
  exchange(column, 1);
  printf("first post: %d envelopes\n", envelopes_asked_for);
  envelopes_asked_for = 0;
  for (int i = 0; i < 100; ++i) exchange(column, 1 + i % 5);
  printf("later posts: %d envelopes\n", envelopes_asked_for);

  MPI_Type_free(&column);
  MPI_Finalize();
}
