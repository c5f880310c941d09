// The wait has freed its receives when the callback posts, so their handles go out again. With
// threads, the same happens by chance.
// expect: clean
// ranks: 1
#include "steps.h"
#include <stddef.h>

enum { COUNT = 12 };
static const int greeting = 1;
static MPI_Request later[3];

static int post_more(void *state) {
  (void)state;
  MPI_Irecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &later[0]);
  for (int i = 1; i < 3; ++i)
    MPI_Isend(&greeting, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &later[i]);
  return MPI_SUCCESS;
}

static int query(void *state, MPI_Status *status) {
  (void)state;
  MPI_Status_set_cancelled(status, 0);
  return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int cancel(void *state, int complete) {
  (void)state;
  (void)complete;
  return MPI_SUCCESS;
}

__attribute__((noinline)) static void exchange(void) {
  int inbox[2][COUNT];
  MPI_Datatype column = make_column(2, COUNT, MPI_INT);
  MPI_Request requests[COUNT + 1];
  for (int i = 0; i < COUNT; ++i)
    MPI_Irecv(&inbox[0][i], 1, column, 0, i, MPI_COMM_SELF, &requests[i]);
  MPI_Grequest_start(query, post_more, cancel, NULL, &requests[COUNT]);
  MPI_Grequest_complete(requests[COUNT]);
  for (int i = 0; i < COUNT; ++i) MPI_Send((int[]){i, i}, 2, MPI_INT, 0, i, MPI_COMM_SELF);
  MPI_Waitall(COUNT + 1, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&column);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  exchange();
  MPI_Waitall(3, later, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
