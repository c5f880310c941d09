#include "mpi_layer_test.h"

#include "core/index/thread_stacks.h"
#include "core/lifetimes.h"
#include "mpi/library_state.h"
#include "mpi/requests/completion.h"
#include "mpi/requests/leak_check.h"
#include "mpi/requests/posting.h"
#include "mpi/requests/proxies.h"
#include "platform/memory/host_memory.h"
#include "report/job.h"
#include "report/reporter.h"

#include <thread>

void reqsan::core::raise(const Finding &finding) {
  static std::mutex mutex;
  const std::lock_guard guard(mutex);
  test::MpiLayerTest::findings.push_back(finding);
  if (test::MpiLayerTest::at_finding) test::MpiLayerTest::at_finding();
  // The runtime reports each origin once, but a test may run again.
  finding.operations.at(0).posting.origin->reported_kinds = 0;
}

void reqsan::core::report_every_allocation() {}

// These keep report/ out of the program.
void reqsan::report::say(const std::string & /*message*/) {}
std::optional<int> reqsan::report::rank() { return 0; }
std::optional<int> reqsan::report::rank_count() { return 2; }

namespace reqsan::test {

namespace {

void adopt_this_thread() {
  pthread_attr_t attributes;
  void *lowest = nullptr;
  std::size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  core::adopt_stack(Range::of(lowest, size));
  mpi::thread_context();
}

} // namespace

void MpiLayerTest::SetUp() {
  enable_biased_locks();
  find_host_memory();
  adopt_this_thread();
  mpi::locate_library();
  mpi::library_state.world_is_up = true;
  set_calls_are_concurrent(true);
  fake_mpi::limit_requests(SIZE_MAX);
  findings.clear();
  at_finding = nullptr;
  core::tally.unchecked = 0;
}

void MpiLayerTest::TearDown() {
  EXPECT_EQ(findings.size(), 0U);
  EXPECT_EQ(core::tally.unchecked, 0U);
  EXPECT_EQ(pending_operations(), 0);
  EXPECT_TRUE(core::buffer_index.empty());
  mpi::end_all_operations({});
  mpi::close_proxy_pool(true);
  mpi::forget_proxies();
  EXPECT_EQ(fake_mpi::live_requests(), 0U);
}

MPI_Request MpiLayerTest::receive(int buffer) {
  MPI_Request request = MPI_REQUEST_NULL;
  THROUGH(PLANNED(Irecv, 0), Irecv, &buffers.at(buffer), 2, MPI_INT, 1, 0, MPI_COMM_WORLD,
          &request);
  return request;
}

MPI_Request MpiLayerTest::send(int buffer, int count) {
  MPI_Request request = MPI_REQUEST_NULL;
  THROUGH(PLANNED(Isend, 1), Isend, &buffers.at(buffer), count, MPI_INT, 1, 0, MPI_COMM_WORLD,
          &request);
  return request;
}

int MpiLayerTest::wait(MPI_Request &request) {
  return THROUGH(wait_or_test, Wait, &request, MPI_STATUS_IGNORE);
}

int MpiLayerTest::wait_all(std::span<MPI_Request> requests) {
  return THROUGH(wait_or_test, Waitall, static_cast<int>(requests.size()), requests.data(),
                 MPI_STATUSES_IGNORE);
}

std::int64_t MpiLayerTest::pending_operations() {
  std::int64_t sum = 0;
  for (const core::ThreadIndex *index : core::buffer_index.all())
    if (index != nullptr) sum += index->pending;
  return sum;
}

bool MpiLayerTest::is_pending(int buffer) {
  return core::is_in_use(Range::of(&buffers.at(buffer), sizeof buffers[0]));
}

Indices MpiLayerTest::pending_buffers() {
  Indices pending;
  for (int buffer = 0; buffer < kBuffers; ++buffer)
    if (is_pending(buffer)) pending.push_back(buffer);
  return pending;
}

void MpiLayerTest::run_threads(int count, const std::function<void(int)> &work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int number = 0; number < count; ++number)
    threads.emplace_back([&work, number] {
      adopt_this_thread();
      work(number);
      this_thread.planner = nullptr;
      core::forget_stack();
    });
}

} // namespace reqsan::test
