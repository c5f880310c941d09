// Call-heavy C++ that frees a string about every 30 ns, with receives pending on the stack and on
// both sides of those strings on the heap.
#include "measure.h"

#include <mpi.h>

#include <array>
#include <functional>
#include <memory>
#include <string>

namespace {

constexpr int kRenewalsPerSlice = 20000;
constexpr int kVisits = 6; // sets the time between frees

struct Table {
  std::array<std::string, 64> labels;
  std::function<void(std::string &, uint64_t &)> visit;
  uint64_t checksum = 0;
};

[[gnu::noinline]] void renew(Table &table, int index) {
  std::string label(40, static_cast<char>('a' + index % 26));
  uint64_t digest = index;
  for (int pass = 0; pass < kVisits; ++pass) table.visit(label, digest);
  table.checksum = mix(table.checksum, digest);
  table.labels[index % table.labels.size()].swap(label);
}

void renew_labels(void *table) {
  for (int i = 0; i < kRenewalsPerSlice; ++i) renew(*static_cast<Table *>(table), i);
}

} // namespace

int main(int argc, char **argv) {
  start_workload(&argc, &argv);
  using Inbox = std::array<uint64_t, 5>;
  Table table;
  table.visit = [](std::string &label, uint64_t &digest) { digest += label.back(); };
  Inbox on_stack{};
  const auto below = std::make_unique<Inbox>();
  renew_labels(&table);
  const auto above = std::make_unique<Inbox>();

  const std::array inboxes{&on_stack, below.get(), above.get()};
  std::array<MPI_Request, inboxes.size()> requests{};
  for (size_t i = 0; i < inboxes.size(); ++i)
    MPI_Irecv(inboxes[i]->data(), 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD, &requests[i]);

  time_slices(renew_labels, &table, kRenewalsPerSlice);

  for (size_t i = 0; i < inboxes.size(); ++i)
    MPI_Send(&table.checksum, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  finish_workload(above->front());
  return 0;
}
