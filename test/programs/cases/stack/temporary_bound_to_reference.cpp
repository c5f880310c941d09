// A wrapper takes its value by const reference. One caller passes an int, which becomes a temporary
// long.
// expect: request-outlives-stack
#include "steps.h"
#include <vector>

class Link {
public:
  explicit Link(int peer) : peer_(peer) {}
  void post(const long &value, int tag) {
    // @origin
    MPI_Isend(&value, 1, MPI_LONG, peer_, tag, MPI_COMM_WORLD, &requests_.emplace_back());
  }
  long take(int tag) const {
    long value;
    MPI_Recv(&value, 1, MPI_LONG, peer_, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return value;
  }
  void drain() {
    for (MPI_Request &request : requests_) MPI_Wait(&request, MPI_STATUS_IGNORE);
    requests_.clear();
  }

private:
  int peer_;
  std::vector<MPI_Request> requests_;
};

struct Partition {
  long first_cell;
  int cell_count;
};

static void describe(Link &link, const Partition &partition) {
  link.post(partition.first_cell, 0);
  link.post(partition.cell_count, 1);
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  Partition mine{500L * rank, 500}, theirs;
  Link link(1 - rank);
  describe(link, mine);
  theirs.first_cell = link.take(0);
  theirs.cell_count = static_cast<int>(link.take(1));
  link.drain();
  MPI_Finalize();
  return theirs.first_cell == mine.first_cell;
}
