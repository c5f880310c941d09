#include "mpi/requests/proxies.h"

#include "base/free_list.h"
#include "base/growing_table.h"
#include "base/spin_lock.h"
#include "base/thread_state.h"
#include "mpi/requests/own_requests.h"
#include "platform/loader/next_symbol.h"

namespace reqsan::mpi {
namespace {

// Each proxy takes one of the library's request objects, of which MPICH has about 262,000.
constexpr std::size_t kMostProxies = 8192;

struct Proxy : FreeItem {
  MPI_Request handle{};
  unsigned generation = 0;
  SpinLock lock{LockRank::Requests}; // keeps the record alive for a reader on another thread
  std::atomic<Record *> record{nullptr};
  Proxy *next_in_bucket = nullptr;

  using Key = MPI_Request;
  [[nodiscard]] Key key() const { return handle; }
  static std::uint64_t hash(Key key) { return to_word(key); }
};

constinit GrowingTable<Proxy, 13> by_handle;
constinit SharedFreeList shared_pool;
constinit std::atomic<std::size_t> made{0};
constinit std::atomic<bool> closed{false};
constinit std::atomic<unsigned> generation{0}; // how often the library has shut down

Proxy *find(MPI_Request handle) {
  return proxies_exist.load(std::memory_order_relaxed) ? by_handle.find(handle) : nullptr;
}

MPI_Request make_complete_request() {
  const MPI_Request handle = start_own_request();
  if (handle != MPI_REQUEST_NULL) REQSAN_NEXT(PMPI_Grequest_complete)(handle);
  return handle;
}

[[gnu::noinline]] Proxy *make_proxy(IsFiled is_filed) {
  if (made.load() >= kMostProxies) return nullptr;
  ++made;
  // A wait that is still going on may have freed this very handle, and will look for its record.
  std::vector<MPI_Request> unfit;
  MPI_Request handle = make_complete_request();
  for (; handle != MPI_REQUEST_NULL && is_filed(handle); handle = make_complete_request())
    unfit.push_back(handle);
  for (MPI_Request &each : unfit) REQSAN_NEXT(PMPI_Request_free)(&each);
  if (handle == MPI_REQUEST_NULL) return nullptr;
  proxies_exist = true;
  return by_handle.insert(new Proxy{{}, handle, generation});
}

/// The threads' lists may still hold proxies from the library's earlier runs, which are skipped.
Proxy *take_from_pool() {
  for (;;) {
    auto *proxy = static_cast<Proxy *>(this_thread.proxies.pop(shared_pool));
    if (proxy == nullptr || proxy->generation == generation.load(std::memory_order_relaxed))
      return proxy;
  }
}

} // namespace

std::optional<MPI_Request> take_proxy(Record *record, IsFiled is_filed) {
  if (closed.load(std::memory_order_relaxed)) return std::nullopt;
  Proxy *proxy = take_from_pool();
  if (proxy == nullptr) proxy = make_proxy(is_filed);
  if (proxy == nullptr) return std::nullopt;
  proxy->record.store(record, std::memory_order_release);
  return proxy->handle;
}

Record *record_behind(MPI_Request handle) {
  const Proxy *proxy = find(handle);
  return proxy != nullptr ? proxy->record.load(std::memory_order_acquire) : nullptr;
}

MPI_Request real_handle(MPI_Request handle) {
  const Proxy *proxy = find(handle);
  if (proxy == nullptr) return handle;
  if (const Record *record = proxy->record.load(std::memory_order_acquire))
    return record->request();
  return closed.load(std::memory_order_relaxed) ? handle : MPI_REQUEST_NULL;
}

Record *return_proxy(MPI_Request handle) {
  Proxy *proxy = find(handle);
  Record *record = proxy != nullptr ? proxy->record.load(std::memory_order_acquire) : nullptr;
  if (record == nullptr) return nullptr;
  {
    std::unique_lock guard(proxy->lock, std::defer_lock);
    if (requests_are_shared()) guard.lock();
    proxy->record.store(nullptr, std::memory_order_relaxed);
  }
  this_thread.proxies.push(proxy, shared_pool);
  return record;
}

std::vector<Record *> return_proxies_if(RecordFilter choose) {
  std::vector<Record *> records;
  if (!proxies_exist) return records;
  by_handle.for_each([&](Proxy &proxy) {
    std::unique_lock guard(proxy.lock);
    const Record *record = proxy.record.load();
    if (record == nullptr || !choose(*record)) return;
    guard.unlock();
    records.push_back(return_proxy(proxy.handle));
  });
  return records;
}

void for_each_behind_proxies(RecordVisitor visit) {
  return_proxies_if([&](const Record &record) {
    visit(record);
    return false;
  });
}

void close_proxy_pool(bool frees_unused) {
  if (closed.exchange(true) || !frees_unused || !proxies_exist) return;
  by_handle.for_each([](const Proxy &proxy) {
    MPI_Request handle = proxy.handle;
    if (proxy.record.load() == nullptr) REQSAN_NEXT(PMPI_Request_free)(&handle);
  });
}

void release_proxies_of_this_thread() { this_thread.proxies.shrink_to(0, shared_pool); }

void forget_proxies() {
  if (proxies_exist.exchange(false)) by_handle.forget_all();
  ++generation;
  made = 0;
  closed = false;
}

} // namespace reqsan::mpi
