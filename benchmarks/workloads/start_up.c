// Starts and ends, with one operation to show that ReqSan is there.
#include "one_int.h"

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  finish_workload(exchange_ints(1 + workload_size(), MPI_COMM_WORLD));
  return 0;
}
