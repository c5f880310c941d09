// Freeing a communicator detaches its buffer, and an automatic buffer is no memory of the program's.
// expect: clean
// ranks: 1
// needs: mpi41
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  void *space = malloc(1000);
  MPI_Comm_attach_buffer(comm, space, 1000);
  MPI_Comm_free(&comm);
  free(space);

  int size = 0;
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 1 << 30);
  MPI_Bsend(&argc, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Recv(&size, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Buffer_detach(&space, &size);
  MPI_Finalize();
}
