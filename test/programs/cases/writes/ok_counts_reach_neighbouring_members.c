// A part is judged by its whole object, and a datatype may lead from one variable to others.
// expect: clean
// ranks: 1
#include <mpi.h>

static double lower = 1, upper = 2;

static void copy(const void *from, MPI_Datatype type, int count, double *to, int doubles) {
  MPI_Request request;
  MPI_Irecv(to, doubles, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
  MPI_Send(from, count, type, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct {
    double x, y, z;
  } point = {1, 2, 3};
  double first = 4, second = 5, copies[2][4];
  copy(&point.x, MPI_DOUBLE, 3, copies[0], 3);

  MPI_Aint base, offsets[4];
  MPI_Get_address(&first, &base);
  const double *parts[4] = {&first, &second, &lower, &upper};
  for (int i = 0; i < 4; ++i) {
    MPI_Get_address(parts[i], &offsets[i]);
    offsets[i] = MPI_Aint_diff(offsets[i], base);
  }
  MPI_Datatype joined;
  MPI_Type_create_hindexed_block(4, 1, offsets, MPI_DOUBLE, &joined);
  MPI_Type_commit(&joined);
  copy(&first, joined, 1, copies[1], 4);
  MPI_Type_free(&joined);
  MPI_Finalize();
  return copies[0][2] != 3 || copies[1][1] != 5 || copies[1][3] != 2;
}
