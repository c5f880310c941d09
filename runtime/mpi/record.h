#pragma once

#include "base/check.h"
#include "common/job/options.h"
#include "common/support/function_ref.h"
#include "core/lifecycle.h"
#include "core/tally.h"
#include "mpi/call.h"

namespace reqsan::mpi {

/// An operation as the MPI layer keeps it.
struct Record : core::Operation {
  /// A request and an epoch may both own the record.
  std::atomic<std::uint8_t> owners{0};
  core::BufferState state_when_pending = core::BufferState::InFlight;
  /// With concurrent calls, this is the number of the thread that waits for or tests the request.
  std::atomic<std::uint32_t> claimant{0};

  /// The next record in a bucket of the request table, or in the list of freed requests.
  Record *next = nullptr;
  /// The same-handle list holds further requests with this handle, for which no proxy was left.
  Record *same_handle = nullptr;

  /// The library's own handle, which the program may know by a proxy.
  [[nodiscard]] MPI_Request request() const { return from_word<MPI_Request>(handle); }
  [[nodiscard]] const CallSpec &spec() const {
    return static_cast<const Binding *>(posting.call)->spec;
  }
};

/// The record of each call whose row has an epoch.
struct EpochRecord : Record {
  Word context = 0;
  EpochRecord *next_in_epoch = nullptr;
  EpochRecord **link_in_epoch = nullptr; // what points to this record; null outside an epoch
  std::uint8_t epoch_list = 0;
};

using RecordPointer = core::OperationPointer<Record>;

/// A visitor may be called under a lock, and must keep no reference to the record.
using RecordVisitor = FunctionRef<void(const Record &)>;
using RecordFilter = FunctionRef<bool(const Record &)>;

/// Tells whether another thread may look at the requests meanwhile, so that a change needs their
/// lock.
inline bool requests_are_shared() { return requests_need_locks() || options.hang_timeout > 0; }

/// Runs just before the library is given the operation, which must have its origin by then.
inline void judge_before_post(Record &record) {
  core::judge_post(record, record.state_when_pending);
  if (record.state_when_pending == core::BufferState::InFlight) core::take_checksums(record);
}

/// Runs `judge()` so that it may ask the library about a freed request that is in the way.
template <typename Judge> void before_entering_library(const Call &call, Judge judge) {
  if (call.is_nested()) return judge();
  const OutsideLibraryCalls outside;
  judge();
}

/// Ends the operation, on behalf of one of its owners.
inline void disown(Record *record, core::LazyStack stack = {}) {
  CHECK(record->owners != 0);
  core::retire(*record, stack);
  if (record->owners.load(std::memory_order_acquire) == 1 || record->owners.fetch_sub(1) == 1)
    core::DestroyOperation()(record);
}

} // namespace reqsan::mpi
