#include "mpi/requests.h"

#include "core/tally.h"
#include "mpi/epochs.h"
#include "mpi/stand_ins.h"
#include "report/reporter.h"
#include "support/spin_lock.h"

namespace reqsan::mpi {
namespace {

constexpr unsigned kBucketBits = 16;
constexpr std::size_t kLocks = 64;

struct alignas(kCacheLineSize) Stripe {
  SpinLock lock;
  std::size_t records = 0;
};

constinit std::array<Record *, std::size_t{1} << kBucketBits> buckets{};
constinit std::array<Stripe, kLocks> stripes;

/// The place of one handle in the table, locked.
class Place {
public:
  explicit Place(MPI_Request handle) : Place(handle, hash_to_bits(to_word(handle), kBucketBits)) {}

  [[nodiscard]] Record *record() const { return *link_; }

  /// The place is empty.
  void fill(Record *record) {
    *link_ = record;
    ++stripe_.records;
  }

  Record *take() {
    Record *record = *link_;
    if (record == nullptr) return nullptr;
    *link_ = std::exchange(record->next, nullptr);
    --stripe_.records;
    return record;
  }

private:
  Place(MPI_Request handle, std::size_t bucket)
      : stripe_(stripes[bucket % kLocks]), guard_(stripe_.lock), link_(&buckets[bucket]) {
    while (*link_ != nullptr && (*link_)->handle != handle) link_ = &(*link_)->next;
  }

  Stripe &stripe_;
  std::lock_guard<SpinLock> guard_;
  Record **link_;
};

bool try_to_add(Record *record) {
  Place place(record->handle);
  if (place.record() != nullptr) return false;
  place.fill(record);
  return true;
}

void add_as_twin(Record *record) {
  Place place(record->handle);
  if (place.record() == nullptr)
    place.fill(record);
  else
    record->twin = std::exchange(place.record()->twin, record);
}

/// Twins are all pending until the first is completed. From then on, nobody can tell which are.
[[gnu::noinline]] void drop_twins(Record *first) {
  static constinit report::OneTimeNote note(
      "too many operations that finished at once were pending together. MPI gives them one handle, "
      "so the latest of them are checked only until the first is completed.");
  while (first != nullptr) {
    core::tally.unchecked.fetch_add(1, std::memory_order_relaxed);
    if (!first->buffers.empty()) note.say_once();
    drop_request(std::exchange(first, std::exchange(first->twin, nullptr)));
  }
}

} // namespace

MPI_Request add_request(Record *record) {
  if (try_to_add(record)) return record->handle;
  if (const std::optional<MPI_Request> stand_in = lend_stand_in(record)) return *stand_in;
  add_as_twin(record);
  return record->handle;
}

Record *find_request(MPI_Request handle) {
  Record *record = record_behind(handle);
  return record != nullptr ? record : Place(handle).record();
}

Record *take_request(MPI_Request handle) {
  Record *record = return_stand_in(handle);
  return record != nullptr ? record : Place(handle).take();
}

std::vector<Record *> take_all_requests() {
  std::vector<Record *> records = return_all_stand_ins();
  for (std::size_t i = 0; i < kLocks; ++i) {
    const std::lock_guard guard(stripes[i].lock);
    for (std::size_t bucket = i; stripes[i].records != 0; bucket += kLocks)
      for (; buckets[bucket] != nullptr; --stripes[i].records)
        records.push_back(std::exchange(buckets[bucket], buckets[bucket]->next));
  }
  return records;
}

void drop_request(Record *record) {
  if (record->twin != nullptr) [[unlikely]]
    drop_twins(std::exchange(record->twin, nullptr));
  if (record->context != 0) [[unlikely]]
    leave_epoch(record);
  disown(record);
}

} // namespace reqsan::mpi
