// A plain library and the instrumented program each lose a buffer. Each defect gets one report.
// expect: request-outlives-stack
// ranks: 1
// errors: 2
// options: halt_on_error=0
// library: forgetful.c
// says: died when send_and_forget returned
// says: 'note' (4 bytes
#include <mpi.h>

void send_and_forget(MPI_Request *request);
void send_from(const int *note, MPI_Request *request);

__attribute__((noinline)) static void notify(MPI_Request *request) {
  const int note = request != 0;
  send_from(&note, request); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  static int inbox[2];
  MPI_Request requests[4];
  MPI_Irecv(&inbox[0], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  MPI_Irecv(&inbox[1], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[1]);
  notify(&requests[2]);
  send_and_forget(&requests[3]); // @origin
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
