// An attribute's callback completes a receive from inside MPI_Comm_free.
// expect: clean
// ranks: 1
#include <mpi.h>
#include <stddef.h>

static int withdraw(MPI_Comm comm, int key, void *request, void *extra) {
  (void)comm, (void)key, (void)extra;
  MPI_Cancel(request);
  return MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void listen_for_a_while(int key) {
  int inbox;
  MPI_Request request;
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Irecv(&inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  MPI_Comm_set_attr(comm, key, &request);
  MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, withdraw, &key, NULL);
  for (int i = 0; i < 3; ++i) listen_for_a_while(key);
  MPI_Finalize();
}
