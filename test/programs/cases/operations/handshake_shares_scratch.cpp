// Ranks find their neighbours by one-word pings. The content is of no interest, so one scratch vector
// serves for the receives and for the sends at once.
// expect: buffer-overlap
// ranks: 3
#include "steps.h"
#include <set>
#include <vector>

constexpr int ping = 11;

static std::set<int> find_customers(const std::vector<int> &suppliers, int customer_count) {
  std::vector<int> scratch(suppliers.size() + customer_count);
  std::vector<MPI_Request> requests;
  for (int i = 0; i < customer_count; ++i)
    // @origin
    MPI_Irecv(&scratch[i], 1, MPI_INT, MPI_ANY_SOURCE, ping, MPI_COMM_WORLD,
              &requests.emplace_back());
  const int *token = scratch.data();
  for (int supplier : suppliers)
    // @origin
    MPI_Isend(token++, 1, MPI_INT, supplier, ping, MPI_COMM_WORLD, &requests.emplace_back());
  std::vector<MPI_Status> statuses(requests.size());
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), statuses.data());
  std::set<int> customers;
  for (int i = 0; i < customer_count; ++i) customers.insert(statuses[i].MPI_SOURCE);
  return customers;
}

int main(int argc, char **argv) {
  const int rank = init_and_get_rank(&argc, &argv);
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::set<int> customers = find_customers({(rank + 1) % size}, 1);
  MPI_Finalize();
  return customers.count((rank + size - 1) % size) != 1;
}
