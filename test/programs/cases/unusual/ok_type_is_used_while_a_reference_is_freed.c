// MPI_Type_get_contents may return the very handle that another thread is sending with. Freeing
// that reference leaves the type alive.
// expect: clean
// posts-nothing: its persistent requests are never started
// only-at: -O2
// ranks: 1
// flags: -pthread
#include "steps.h"
#include <pthread.h>
#include <stdatomic.h>

enum { kBlocks = 50, kRounds = 20000 };
static MPI_Datatype inner, outer;
static atomic_bool is_over;

static void *inspect_and_use(void *unused) {
  static int cells[3 * kBlocks];
  while (!is_over) {
    int count;
    MPI_Aint no_address;
    MPI_Datatype reference;
    MPI_Request request;
    MPI_Type_get_contents(outer, 1, 0, 1, &count, &no_address, &reference);
    MPI_Type_free(&reference);
    MPI_Send_init(cells, 1, inner, 0, 0, MPI_COMM_SELF, &request);
    MPI_Request_free(&request);
  }
  return unused;
}

int main(int argc, char **argv) {
  static int places[kBlocks], cells[2 * 3 * kBlocks];
  init_at_level(&argc, &argv, MPI_THREAD_MULTIPLE);
  for (int i = 0; i < kBlocks; ++i) places[i] = 3 * i + (i * i % 7 < 2);
  MPI_Type_create_indexed_block(kBlocks, 1, places, MPI_INT, &inner);
  MPI_Type_commit(&inner);
  MPI_Type_contiguous(2, inner, &outer);
  pthread_t thread;
  pthread_create(&thread, NULL, inspect_and_use, NULL);
  for (int round = 0; round < kRounds; ++round) {
    MPI_Request request;
    MPI_Send_init(cells, 2, inner, 0, 0, MPI_COMM_SELF, &request);
    MPI_Request_free(&request);
  }
  is_over = 1;
  pthread_join(thread, NULL);
  MPI_Type_free(&outer);
  MPI_Type_free(&inner);
  MPI_Finalize();
}
