// Each post is made at the same depth, but the inner frame starts elsewhere. The last round's
// return address is still there, in an array that has not been written yet.
// expect: clean
// build: plain
// ranks: 1
#include <mpi.h>

enum { kTotal = 256 };

static double source[kTotal];

__attribute__((noinline)) static double receive_right(int count, const double *left) {
  double right[count];
  MPI_Request request;
  MPI_Irecv(right, count, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
  MPI_Send(source, count, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return right[0] + left[0];
}

__attribute__((noinline)) static double split(int count) {
  double left[kTotal - count];
  left[0] = count;
  return receive_right(count, left) - count;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double sum = 0;
  for (volatile int count = 32; count < kTotal; count += 32) sum += split(count);
  MPI_Finalize();
  return sum != 0;
}
