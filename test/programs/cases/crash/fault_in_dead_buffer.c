// ReqSan holds the dead mapping back, but a system call of the program's own gets past that.
// expect: request-outlives-heap, crash
// ranks: 1
// only-at: -O2
// options: halt_on_error=0
// says: The address lies in the buf of a pending MPI_Irecv, which is dead
#include <mpi.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int *inbox = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Request request;
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // @origin
  munmap(inbox, 4096);
  syscall(SYS_mprotect, inbox, 4096, PROT_NONE);
  MPI_Send(&argc, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
