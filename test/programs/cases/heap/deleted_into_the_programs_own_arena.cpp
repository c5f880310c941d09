// The program replaces operator delete, and so does a class. Neither ever calls free.
// expect: request-outlives-heap
// ranks: 1
// with: arena_new.cpp
// options: halt_on_error=0
// errors: 3
// never-says: NOTE
#include <mpi.h>
#include <vector>

struct Pooled {
  static void *operator new(std::size_t size) { return ::operator new(size); }
  static void operator delete(void * /*block*/, std::size_t /*size*/) {}
  int header;
  int cell;
};

static MPI_Request requests[3];

static void expect(int *cell, int index) {
  MPI_Irecv(cell, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[index]); // @origin
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  {
    std::vector<int> inbox(100);
    expect(&inbox[50], 0);
  }
  int *cells = new int[4];
  expect(cells, 1);
  delete[] cells;
  auto *pooled = new Pooled;
  expect(&pooled->cell, 2);
  delete pooled;
  for (MPI_Request &request : requests) MPI_Cancel(&request);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}
