// A change is seen in one int, in a small buffer, at the end of a large one, and in a column.
// expect: buffer-in-flight
// ranks: 1
// options: halt_on_error=0
// errors: 4
#include "steps.h"
#include <stdlib.h>

enum { LARGE = 1 << 18 };

static void send_and_change(int *values, int count, MPI_Datatype type, int changed) {
  static int inbox[LARGE];
  MPI_Request request;
  MPI_Isend(values, count, type, 0, 0, MPI_COMM_SELF, &request); // @origin
  ++values[changed];
  MPI_Recv(inbox, LARGE, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int one = 0, *many = calloc(LARGE, sizeof *many);
  MPI_Datatype column = make_column(100, 10, MPI_INT);
  send_and_change(&one, 1, MPI_INT, 0);
  send_and_change(many, 1024, MPI_INT, 777);
  send_and_change(many, LARGE, MPI_INT, LARGE - 1);
  send_and_change(many, 1, column, 570);
  send_and_change(many, 1, column, 571); // in a gap
  MPI_Finalize();
}
