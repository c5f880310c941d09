// A pool of posted receives is torn down by cancelling and freeing each slot; the waits come only afterwards.
// A cancel merely marks the operation, which may still take a message.
// expect: request-outlives-heap
#include "steps.h"
#include <stdlib.h>

enum { SLOTS = 4, SLOT_BYTES = 512, WORK = 7 };

struct inbox {
  char *slot[SLOTS];
  MPI_Request request[SLOTS];
};

static void inbox_open(struct inbox *inbox) {
  for (int i = 0; i < SLOTS; ++i) {
    char *slot = inbox->slot[i] = malloc(SLOT_BYTES);
    // @origin
    MPI_Irecv(slot, SLOT_BYTES, MPI_BYTE, MPI_ANY_SOURCE, WORK, MPI_COMM_WORLD, &inbox->request[i]);
  }
}

static void inbox_close(struct inbox *inbox) {
  for (int i = 0; i < SLOTS; ++i) {
    if (inbox->request[i] != MPI_REQUEST_NULL) MPI_Cancel(&inbox->request[i]);
    free(inbox->slot[i]);
  }
  MPI_Status statuses[SLOTS];
  MPI_Waitall(SLOTS, inbox->request, statuses);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int filled;
  struct inbox inbox;
  inbox_open(&inbox);
  MPI_Send("task", 5, MPI_BYTE, 1 - rank, WORK, MPI_COMM_WORLD);
  MPI_Waitany(SLOTS, inbox.request, &filled, MPI_STATUS_IGNORE);
  inbox_close(&inbox);
  MPI_Finalize();
}
