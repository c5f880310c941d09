// Each of MPI 4.1's inquiries about many requests ends the operations that it says are over.
// expect: clean
// ranks: 1
// needs: mpi41
#include <mpi.h>
#include <stdlib.h>

enum { kAll, kAny, kSome };

static void exchange(int how) {
  int *inbox = malloc(sizeof *inbox);
  int *outbox = calloc(2, sizeof *outbox);
  MPI_Request requests[3];
  MPI_Irecv(inbox, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&outbox[0], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(&outbox[1], 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[2]);
  int over = 0;
  int indices[3];
  MPI_Status statuses[3];
  while (how == kAll && !over) MPI_Request_get_status_all(3, requests, &over, statuses);
  while (how == kSome && over != 3)
    MPI_Request_get_status_some(3, requests, &over, indices, statuses);
  for (int i = 0; how == kAny && i < 3; i += over)
    MPI_Request_get_status_any(1, &requests[i], indices, &over, statuses);
  free(inbox);
  free(outbox);
  MPI_Waitall(3, requests, statuses);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int how = kAll; how <= kSome; ++how) exchange(how);
  MPI_Finalize();
}
