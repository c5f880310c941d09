#include "mpi/requests/request_table.h"

#include "base/check.h"
#include "base/spin_lock.h"
#include "core/tally.h"
#include "mpi/one_sided/epochs.h"
#include "mpi/requests/fast_lane.h"
#include "mpi/requests/proxies.h"
#include "report/reporter.h"

#include <mutex>

namespace reqsan::mpi {
namespace {

constexpr unsigned kBucketBits = 16;
constexpr std::size_t kLocks = 64;

struct alignas(kCacheLineSize) Stripe {
  SpinLock lock{LockRank::Requests};
};

constinit std::array<Record *, std::size_t{1} << kBucketBits> buckets{};
constinit std::array<Stripe, kLocks> stripes;

std::size_t bucket_of(MPI_Request handle) { return hash_to_bits(to_word(handle), kBucketBits); }

/// The place of one handle in the table, which no other thread changes meanwhile.
class Place {
public:
  explicit Place(MPI_Request handle) : Place(handle, bucket_of(handle)) {}

  [[nodiscard]] Record *record() const { return *link_; }

  [[nodiscard]] bool is_another_threads(std::uint32_t thread) const {
    const std::uint32_t claimant =
        *link_ != nullptr ? (*link_)->claimant.load(std::memory_order_relaxed) : 0;
    return claimant != 0 && claimant != thread;
  }

  void fill(Record *record) {
    CHECK(*link_ == nullptr);
    *link_ = record;
    count(1);
  }

  Record *take() {
    Record *record = *link_;
    if (record == nullptr) return nullptr;
    *link_ = std::exchange(record->next, nullptr);
    count(-1);
    return record;
  }

private:
  Place(MPI_Request handle, std::size_t bucket)
      : guard_(stripes[bucket % kLocks].lock, std::defer_lock), link_(&buckets[bucket]) {
    if (requests_are_shared()) guard_.lock();
    while (*link_ != nullptr && (*link_)->request() != handle) link_ = &(*link_)->next;
    if (Record *record = *link_ == nullptr ? fast_lane::take(handle) : nullptr) fill(record);
  }

  static void count(int change) {
    if (!requests_need_locks()) requests_in_table += change;
  }

  std::unique_lock<SpinLock> guard_;
  Record **link_;
};

bool is_filed(MPI_Request handle) { return Place(handle).record() != nullptr; }

bool try_to_add(Record *record) {
  Place place(record->request());
  if (place.record() != nullptr) return false;
  place.fill(record);
  return true;
}

[[gnu::noinline]] void add_to_same_handle_list(Record *record) {
  Place place(record->request());
  if (place.record() == nullptr)
    place.fill(record);
  else
    record->same_handle = std::exchange(place.record()->same_handle, record);
}

/// The requests of a same-handle list are all pending until the first is completed. After that,
/// nobody can tell which are, so the rest go unchecked.
[[gnu::noinline]] void drop_same_handle_list(Record *first) {
  static constinit report::OneTimeNote note(
      "too many operations that finished at once were pending together. MPI gives them one handle, "
      "so the latest of them are checked only until the first is completed.");
  while (first != nullptr) {
    core::tally.count_unchecked();
    if (!first->buffers.empty()) note.say_once();
    drop_request(std::exchange(first, std::exchange(first->same_handle, nullptr)));
  }
}

} // namespace

MPI_Request add_request(Record *record) {
  CHECK(record->next == nullptr);
  const MPI_Request handle = record->request();
  if (try_to_add(record)) return handle;
  if (const std::optional<MPI_Request> proxy = take_proxy(record, is_filed)) return *proxy;
  add_to_same_handle_list(record);
  return handle;
}

[[gnu::noinline]] bool search_request_table(MPI_Request handle) {
  const Record *record = buckets[bucket_of(handle)];
  while (record != nullptr && record->request() != handle) record = record->next;
  return record != nullptr;
}

[[gnu::noinline]] bool claim_request(MPI_Request handle) {
  if (record_behind(handle) != nullptr) return true;
  Record *others = nullptr;
  {
    const Place place(handle);
    if (!place.is_another_threads(thread_number())) {
      if (place.record() != nullptr)
        place.record()->claimant.store(thread_number(), std::memory_order_relaxed);
      return place.record() != nullptr;
    }
    others = std::exchange(place.record()->same_handle, nullptr); // this thread's may be among them
  }
  drop_same_handle_list(others);
  return false;
}

void unclaim_request(MPI_Request handle, std::uint32_t claimant) {
  const Place place(handle);
  if (place.record() != nullptr && !place.is_another_threads(claimant))
    place.record()->claimant.store(0, std::memory_order_relaxed);
}

[[gnu::noinline]] Record *find_request(MPI_Request handle, std::uint32_t claimant) {
  if (Record *record = record_behind(handle)) return record;
  const Place place(handle);
  return place.is_another_threads(claimant) ? nullptr : place.record();
}

[[gnu::noinline]] Record *take_request(MPI_Request handle, std::uint32_t claimant) {
  if (Record *record = return_proxy(handle)) return record;
  Place place(handle);
  return place.is_another_threads(claimant) ? nullptr : place.take();
}

Record *find_partitioned_request(MPI_Request handle) {
  Record *record = record_behind(handle);
  return record != nullptr ? record : Place(handle).record();
}

void for_each_request(RecordVisitor visit) {
  for_each_behind_proxies(visit);
  fast_lane::for_each(visit);
  for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    const std::lock_guard guard(stripes[bucket % kLocks].lock);
    for (const Record *first = buckets[bucket]; first != nullptr; first = first->next)
      for (const Record *record = first; record != nullptr; record = record->same_handle)
        visit(*record);
  }
}

std::vector<Record *> take_requests_if(RecordFilter choose) {
  const auto is_chosen = [&](const Record *record) {
    while (record != nullptr && choose(*record)) record = record->same_handle;
    return record == nullptr;
  };
  for (Record *record : fast_lane::take_all()) add_request(record);
  std::vector<Record *> records = return_proxies_if(choose);
  for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    if (std::atomic_ref(buckets[bucket]).load(std::memory_order_relaxed) == nullptr) continue;
    const std::lock_guard guard(stripes[bucket % kLocks].lock);
    for (Record **link = &buckets[bucket]; *link != nullptr;) {
      if (is_chosen(*link))
        records.push_back(std::exchange(*link, (*link)->next));
      else
        link = &(*link)->next;
    }
  }
  return records;
}

[[gnu::noinline]] void drop_request(Record *record, core::LazyStack stack) {
  if (record->same_handle != nullptr) [[unlikely]]
    drop_same_handle_list(std::exchange(record->same_handle, nullptr));
  if (record->spec().has_epoch()) [[unlikely]] {
    // Another thread's flush that no longer finds the access must not leave it pending.
    core::complete(*record, stack);
    leave_epoch(static_cast<EpochRecord *>(record));
  }
  disown(record, stack);
}

} // namespace reqsan::mpi
