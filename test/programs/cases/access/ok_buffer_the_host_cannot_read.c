// Closed pages stand in for a device's memory, in a mapping of their own and on the heap.
// expect: clean
// ranks: 1
// options: checksum=all
// library: device_aware_send.c
#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, BYTES = 4 * PAGE };

static void send_from(char *pages, int count) {
  MPI_Request request;
  mprotect(pages, BYTES, PROT_NONE);
  MPI_Issend(pages, count, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
  mprotect(pages, BYTES, PROT_READ | PROT_WRITE);
  static char inbox[BYTES];
  MPI_Recv(inbox, BYTES, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  mprotect(pages, BYTES, PROT_NONE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  mprotect(pages, BYTES, PROT_READ | PROT_WRITE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *mapped = mmap(NULL, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *on_heap = aligned_alloc(PAGE, BYTES);
  for (int count = 4; count <= BYTES; count *= 64) {
    send_from(mapped, count);
    send_from(on_heap, count);
  }
  MPI_Finalize();
}
