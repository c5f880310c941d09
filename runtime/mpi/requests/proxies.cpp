#include "mpi/requests/proxies.h"

#include "base/spin_lock.h"
#include "mpi/requests/own_requests.h"
#include "platform/loader/next_symbol.h"

#include <vector>

namespace reqsan::mpi {
namespace {

// Each proxy takes one of the library's request objects, of which MPICH has about 262,000.
constexpr std::size_t kMostProxies = 8192;

struct Pool {
  std::vector<Slot *> all;
  std::vector<Slot *> spare;
};

constinit SpinLock lock{LockRank::Requests};
constinit Pool *pool = nullptr;
constinit std::atomic<std::size_t> made{0};
constinit std::atomic<bool> closed{false};

MPI_Request make_complete_request() {
  const MPI_Request handle = start_own_request();
  if (handle != MPI_REQUEST_NULL) REQSAN_NEXT(PMPI_Grequest_complete)(handle);
  return handle;
}

Slot *make_proxy() {
  if (made.load() >= kMostProxies) return nullptr;
  ++made;
  // A wait that is still going on may have freed this very handle, and will look for its record.
  std::vector<MPI_Request> unfit;
  MPI_Request handle = make_complete_request();
  for (; handle != MPI_REQUEST_NULL && !slot_for(handle).is_empty();
       handle = make_complete_request())
    unfit.push_back(handle);
  for (MPI_Request &each : unfit) REQSAN_NEXT(PMPI_Request_free)(&each);
  if (handle == MPI_REQUEST_NULL) return nullptr;
  Slot &proxy = slot_for(handle);
  proxy.is_proxy = true;
  forget_poll_memos(); // one may have this handle from an earlier request
  const std::lock_guard guard(lock);
  if (pool == nullptr) pool = new Pool;
  pool->all.push_back(&proxy);
  return &proxy;
}

/// Makes every spare proxy void, and returns all that have been made.
std::vector<Slot *> void_spare_proxies() {
  forget_poll_memos();
  const std::lock_guard guard(lock);
  SpareProxies::pool_number += 1;
  if (pool == nullptr) return {};
  pool->spare.clear();
  return pool->all;
}

} // namespace

bool SpareProxies::refill() {
  if (closed) return false;
  shrink_to(0);
  {
    const std::lock_guard guard(lock);
    for (; pool != nullptr && count_ < kBatch && !pool->spare.empty(); pool->spare.pop_back())
      proxies_[count_++] = pool->spare.back();
  }
  if (Slot *proxy = count_ == 0 ? make_proxy() : nullptr) proxies_[count_++] = proxy;
  return count_ != 0;
}

void SpareProxies::shrink_to(std::size_t count) {
  const std::lock_guard guard(lock);
  if (is_stale()) count_ = 0;
  // A closed pool leaves each list stale, so that pop() never hands one out.
  pool_number_ = closed ? pool_number - 1 : pool_number + 0;
  while (count_ > count) pool->spare.push_back(proxies_[--count_]);
}

void close_proxy_pool(bool frees_unused) {
  if (closed.exchange(true)) return;
  for (Slot *proxy : void_spare_proxies()) {
    if (!frees_unused || proxy->record() != nullptr) continue;
    proxy->is_proxy = false;
    MPI_Request handle = proxy->handle;
    REQSAN_NEXT(PMPI_Request_free)(&handle);
  }
}

void forget_proxies() {
  void_spare_proxies();
  slots.for_each([](Slot &slot) {
    slot.is_proxy = false;
    slot.is_shared = false;
  });
  const std::lock_guard guard(lock);
  delete std::exchange(pool, nullptr);
  SpareProxies::pool_number += 1;
  made = 0;
  closed = false;
}

} // namespace reqsan::mpi
