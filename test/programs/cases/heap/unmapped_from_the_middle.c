// One page in the middle of a pending receive is unmapped.
// expect: request-outlives-heap
// ranks: 1
// says: A mapping (4096 bytes) was unmapped
#include "steps.h"
#include <stddef.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *pages = mmap(NULL, 4 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MPI_Request request;
  MPI_Irecv(pages, 3 * PAGE, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request); // @origin
  munmap(pages + 3 * PAGE, PAGE);
  munmap(pages + PAGE, 1);
  cancel_and_wait(&request);
  MPI_Finalize();
}
