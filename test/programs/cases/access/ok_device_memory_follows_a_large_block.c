// Closed pages stand in for a device's memory, just where a large heap block has been.
// expect: clean
// ranks: 1
// prints: in its place
// library: device_aware_send.c
#define _GNU_SOURCE
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, BYTES = 4 * PAGE, BLOCK = 64 << 20 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *volatile block = malloc(BLOCK);
  const uintptr_t place = ((uintptr_t)block + PAGE) / PAGE * PAGE;
  free(block);
  char *pages = mmap((void *)place, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if ((uintptr_t)pages == place) puts("in its place");

  MPI_Request request;
  MPI_Issend(pages, BYTES, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
  mprotect(pages, BYTES, PROT_READ);
  static char inbox[BYTES];
  MPI_Recv(inbox, BYTES, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
