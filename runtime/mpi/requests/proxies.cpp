#include "mpi/requests/proxies.h"

#include "base/free_list.h"
#include "base/growing_table.h"
#include "entry/libc/threads.h"
#include "mpi/requests/own_requests.h"
#include "platform/loader/next_symbol.h"

namespace reqsan::mpi {
namespace {

// Each takes one of the library's request objects, of which MPICH has about 262,000.
constexpr std::size_t kMostStandIns = 8192;

struct StandIn : FreeItem {
  MPI_Request handle{};
  unsigned generation = 0;
  SpinLock lock{}; // keeps the record alive for a reader on another thread
  std::atomic<Record *> record{nullptr};
  StandIn *next_in_bucket = nullptr;

  using Key = MPI_Request;
  [[nodiscard]] Key key() const { return handle; }
  static std::uint64_t hash(Key key) { return to_word(key); }
};

constinit GrowingTable<StandIn, 13> by_handle;
constinit SharedFreeList shared_pool;
constinit thread_local LocalFreeList local_pool;
constinit std::atomic<std::size_t> made{0};
constinit std::atomic<bool> closed{false};
constinit std::atomic<unsigned> generation{0}; // how often the library has shut down

StandIn *find(MPI_Request handle) {
  return stand_ins_exist.load(std::memory_order_relaxed) ? by_handle.find(handle) : nullptr;
}

MPI_Request make_complete_request() {
  const MPI_Request handle = start_own_request();
  if (handle != MPI_REQUEST_NULL) REQSAN_NEXT(PMPI_Grequest_complete)(handle);
  return handle;
}

[[gnu::noinline]] StandIn *make_stand_in(IsFiled is_filed) {
  if (made.load() >= kMostStandIns) return nullptr;
  ++made;
  // A wait that is still going on may have freed this very handle, and will look for its record.
  std::vector<MPI_Request> unfit;
  MPI_Request handle = make_complete_request();
  for (; handle != MPI_REQUEST_NULL && is_filed(handle); handle = make_complete_request())
    unfit.push_back(handle);
  for (MPI_Request &each : unfit) REQSAN_NEXT(PMPI_Request_free)(&each);
  if (handle == MPI_REQUEST_NULL) return nullptr;
  stand_ins_exist = true;
  os::thread_exit_hook = [] { local_pool.shrink_to(0, shared_pool); };
  return by_handle.insert(new StandIn{{}, handle, generation});
}

/// The threads' lists may still hold those of the library's earlier runs.
StandIn *take_from_pool() {
  for (;;) {
    auto *stand_in = static_cast<StandIn *>(local_pool.pop(shared_pool));
    if (stand_in == nullptr || stand_in->generation == generation.load(std::memory_order_relaxed))
      return stand_in;
  }
}

} // namespace

std::optional<MPI_Request> lend_stand_in(Record *record, IsFiled is_filed) {
  if (closed.load(std::memory_order_relaxed)) return std::nullopt;
  StandIn *stand_in = take_from_pool();
  if (stand_in == nullptr) stand_in = make_stand_in(is_filed);
  if (stand_in == nullptr) return std::nullopt;
  stand_in->record.store(record, std::memory_order_release);
  return stand_in->handle;
}

Record *record_behind(MPI_Request handle) {
  const StandIn *stand_in = find(handle);
  return stand_in != nullptr ? stand_in->record.load(std::memory_order_acquire) : nullptr;
}

MPI_Request real_handle(MPI_Request handle) {
  const StandIn *stand_in = find(handle);
  if (stand_in == nullptr) return handle;
  if (const Record *record = stand_in->record.load(std::memory_order_acquire))
    return record->request();
  return closed.load(std::memory_order_relaxed) ? handle : MPI_REQUEST_NULL;
}

Record *return_stand_in(MPI_Request handle) {
  StandIn *stand_in = find(handle);
  Record *record = stand_in != nullptr ? stand_in->record.load(std::memory_order_acquire) : nullptr;
  if (record == nullptr) return nullptr;
  {
    std::unique_lock guard(stand_in->lock, std::defer_lock);
    if (requests_are_shared()) guard.lock();
    stand_in->record.store(nullptr, std::memory_order_relaxed);
  }
  local_pool.push(stand_in, shared_pool);
  return record;
}

std::vector<Record *> return_stand_ins_if(RecordFilter choose) {
  std::vector<Record *> records;
  if (!stand_ins_exist) return records;
  by_handle.for_each([&](StandIn &stand_in) {
    std::unique_lock guard(stand_in.lock);
    const Record *record = stand_in.record.load();
    if (record == nullptr || !choose(*record)) return;
    guard.unlock();
    records.push_back(return_stand_in(stand_in.handle));
  });
  return records;
}

void for_each_behind_stand_ins(RecordVisitor visit) {
  return_stand_ins_if([&](const Record &record) {
    visit(record);
    return false;
  });
}

void close_stand_in_pool(bool frees_unused) {
  if (closed.exchange(true) || !frees_unused || !stand_ins_exist) return;
  by_handle.for_each([](const StandIn &stand_in) {
    MPI_Request handle = stand_in.handle;
    if (stand_in.record.load() == nullptr) REQSAN_NEXT(PMPI_Request_free)(&handle);
  });
}

void forget_stand_ins() {
  if (stand_ins_exist.exchange(false)) by_handle.forget_all();
  ++generation;
  made = 0;
  closed = false;
}

} // namespace reqsan::mpi
