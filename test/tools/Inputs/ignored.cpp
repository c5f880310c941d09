// old::expect has a defect, which IGNORE or an ignore list is to hide. The helper's stays.
#include <mpi.h>
#include <reqsan/reqsan.h>

#ifndef IGNORE
#define IGNORE
#endif

namespace {

MPI_Request request;
void *volatile sink;

void post(int *buffer) { MPI_Irecv(buffer, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request); }

void deliver() {
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void helper() {
  int own = 0;
  post(&own);
}

// Its variable dies over the bytes of the ignored one.
[[gnu::noinline]] void bystander() {
  char innocent[256] = {};
  sink = innocent;
  sink = nullptr;
}

} // namespace

namespace old {

IGNORE void expect(bool calls_helper) {
  int inbox[16] = {};
  if (calls_helper)
    helper();
  else
    post(inbox);
}

} // namespace old

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  old::expect(argc > 1);
  bystander();
  deliver();
  return MPI_Finalize();
}
