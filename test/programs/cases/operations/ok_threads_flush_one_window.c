// One thread's flush also covers the others' puts. None of them may still seem pending afterwards.
// expect: clean
// ranks: 1
// flags: -pthread
// only-at: -O2
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>

enum { THREADS = 3 };
static MPI_Win window;

static void *publish(void *cell) {
  for (int i = 0; i < 200000; ++i) {
    int value = i;
    MPI_Put(&value, 1, MPI_INT, 0, (intptr_t)cell, 1, MPI_INT, window);
    MPI_Win_flush(0, window);
  }
  return NULL;
}

int main(int argc, char **argv) {
  int provided, *cells;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Win_allocate(THREADS * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells,
                   &window);
  MPI_Win_lock_all(0, window);
  pthread_t workers[THREADS];
  for (intptr_t i = 0; i < THREADS; ++i) pthread_create(&workers[i], NULL, publish, (void *)i);
  for (int i = 0; i < THREADS; ++i) pthread_join(workers[i], NULL);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
