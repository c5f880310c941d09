// Closed pages stand in for a device's memory, just where a large heap block has been. The sends
// from there look like repeats of those from the block.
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

enum { PAGE = 4096, BYTES = 8, BLOCK = 64 << 20 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  char *volatile block = calloc(1, BLOCK);
  char *page = (char *)(((uintptr_t)block + PAGE) / PAGE * PAGE);
  for (volatile int round = 0; round < 5; ++round) {
    if (round == 4) {
      free(block);
      if (mmap(page, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == page)
        puts("in its place");
    }
    MPI_Request request;
    MPI_Issend(page, BYTES, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
    static char inbox[BYTES];
    MPI_Recv(inbox, BYTES, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
