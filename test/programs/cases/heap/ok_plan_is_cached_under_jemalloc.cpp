// jemalloc's operator new hands out addresses that the runtime does not see. The steps outnumber the
// blocks that the runtime holds back.
// expect: clean
// leaves-unchecked: the runtime cannot tell whether a freed block is alive again
// ranks: 1
// flags: -ljemalloc
// only-at: -O1
#include <map>
#include <mpi.h>
#include <vector>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::map<const int *, MPI_Request> plans;
  for (int step = 0; step < 2000; ++step) {
    std::vector<int> inbox(100);
    const auto [plan, is_new] = plans.try_emplace(inbox.data());
    if (is_new) MPI_Recv_init(inbox.data(), 100, MPI_INT, 0, 0, MPI_COMM_SELF, &plan->second);
    MPI_Start(&plan->second);
    MPI_Send(&step, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&plan->second, MPI_STATUS_IGNORE);
  }
  for (auto &[address, request] : plans) MPI_Request_free(&request);
  MPI_Finalize();
  return plans.size() < 1000 ? 0 : 1;
}
