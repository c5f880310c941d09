// Sends that share a handle go through each call that takes a request, among receives that stay.
// expect: clean
// ranks: 1
#include "steps.h"

enum { SENDS = 12, WAYS = 6 };

static void end_one(int way, MPI_Request requests[SENDS + 1]) {
  int index, flag, count, indices[SENDS + 1];
  switch (way) {
  case 0:
    MPI_Waitany(SENDS + 1, requests, &index, MPI_STATUS_IGNORE);
    break;
  case 1:
    MPI_Testany(SENDS + 1, requests, &index, &flag, MPI_STATUS_IGNORE);
    break;
  case 2:
    MPI_Testsome(SENDS + 1, requests, &count, indices, MPI_STATUSES_IGNORE);
    break;
  default:
    for (index = SENDS - 1; requests[index] == MPI_REQUEST_NULL;) --index;
    if (way == 3) MPI_Testall(SENDS + 1, requests, &flag, MPI_STATUSES_IGNORE);
    if (way == 4) MPI_Request_get_status(requests[index], &flag, MPI_STATUS_IGNORE);
    if (way == 5) MPI_Request_free(&requests[index]);
    MPI_Wait(&requests[index], MPI_STATUS_IGNORE);
  }
}

static int exchange(int way) {
  int values[SENDS], inboxes[SENDS], never, sum = 0;
  MPI_Request requests[SENDS + 1], receives[SENDS];
  MPI_Irecv(&never, 1, MPI_INT, 0, 1, MPI_COMM_SELF, &requests[SENDS]);
  for (int i = 0; i < SENDS; ++i) {
    values[i] = i;
    MPI_Irecv(&inboxes[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receives[i]);
    MPI_Isend(&values[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]);
  }
  for (int i = 0; i < SENDS; ++i)
    while (requests[i] != MPI_REQUEST_NULL) end_one(way, requests);
  MPI_Waitall(SENDS, receives, MPI_STATUSES_IGNORE);
  cancel_and_wait(&requests[SENDS]);
  for (int i = 0; i < SENDS; ++i) sum += inboxes[i] != i;
  return sum;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int wrong = 0;
  for (int way = 0; way < WAYS; ++way) wrong += exchange(way);
  MPI_Finalize();
  return wrong;
}
