// Two queues hold one local, and only one of them is drained. The program goes on after the report.
// expect: request-outlives-stack
// ranks: 1
// errors: 1
// object: sample
// options: halt_on_error=0
// prints: went on
// never-says: first queue
#include <mpi.h>
#include <reqsan/reqsan.h>
#include <stdio.h>

static char first, second;

static void record(void) {
  long sample = 0;
  reqsan_post(&first, &sample, sizeof sample, REQSAN_WRITES, "first queue");
  reqsan_post(&second, &sample, sizeof sample, REQSAN_WRITES, "second queue"); // @origin
  reqsan_complete(&first);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  record();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  puts("went on");
}
