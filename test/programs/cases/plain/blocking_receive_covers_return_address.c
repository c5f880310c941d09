// The count is in bytes, so the receive may reach far beyond the frame.
// expect: buffer-overflow
// build: plain
// ranks: 1
// says: the return address of first_sample
#include <mpi.h>

__attribute__((noinline)) static double first_sample(void) {
  static const double sent = 1;
  double samples[32];
  // @origin
  MPI_Sendrecv(&sent, 1, MPI_DOUBLE, 0, 0, samples, sizeof samples, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
  return samples[0];
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const double sample = first_sample();
  MPI_Finalize();
  return sample != 1;
}
