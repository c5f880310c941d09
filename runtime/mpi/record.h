#pragma once

#include "base/check.h"
#include "common/support/function_ref.h"
#include "core/lifecycle.h"
#include "core/tally.h"
#include "mpi/call.h"

namespace reqsan::mpi {

/// An operation as the MPI layer keeps it.
struct Record : core::Operation {
  /// A request and an epoch may both own the record.
  std::atomic<std::uint8_t> owners{0};
  std::uint8_t spare_list : 7 = 0; // see SpareRecords
  bool is_only_held : 1 = false;

  [[nodiscard]] core::BufferState state_when_pending() const {
    return is_only_held ? core::BufferState::Held : core::BufferState::InFlight;
  }
  /// The library's own handle, which the program may know by a proxy.
  [[nodiscard]] MPI_Request request() const { return from_word<MPI_Request>(handle); }
  [[nodiscard]] const CallSpec &spec() const {
    return static_cast<const Binding *>(posting.call)->spec;
  }
};

static_assert(sizeof(Record) + 6 * sizeof(Word) + sizeof(core::Buffer) <= 224,
              "docs/performance.md states the memory of a pending transfer");

/// The record of each call whose row has an epoch.
struct EpochRecord : Record {
  Word context = 0;
  EpochRecord *next_in_epoch = nullptr;
  EpochRecord **link_in_epoch = nullptr; // what points to this record; null outside an epoch
  int target = 0;
  std::uint8_t epoch_list = 0;
};

using RecordPointer = core::OperationPointer<Record>;

/// A visitor may be called under a lock, and must keep no reference to the record.
using RecordVisitor = FunctionRef<void(const Record &)>;
using RecordFilter = FunctionRef<bool(const Record &)>;

/// Tells whether another thread may look at the requests meanwhile, so that a change must be
/// atomic.
inline bool requests_are_shared() { return concurrency::requests_are_shared; }

/// While this object lives, a verdict may ask the library about a freed request that is in the way.
class BeforeEnteringLibrary {
public:
  [[gnu::always_inline]] explicit BeforeEnteringLibrary(const Call &call) : scope_(call.scope) {
    this_thread.calls.innermost = scope_.outer();
  }
  BeforeEnteringLibrary(const BeforeEnteringLibrary &) = delete;
  BeforeEnteringLibrary &operator=(const BeforeEnteringLibrary &) = delete;
  [[gnu::always_inline]] ~BeforeEnteringLibrary() { this_thread.calls.innermost = &scope_; }

private:
  LibraryCall &scope_;
};

[[gnu::always_inline]] constexpr std::size_t size_of_record(const CallSpec &spec) {
  return spec.has_epoch() ? sizeof(EpochRecord) : sizeof(Record);
}

[[gnu::always_inline]] constexpr std::size_t kept_arguments_of(const CallSpec &spec) {
  const bool ends_with_request = spec.position(Parameter::request) == spec.arity - 1;
  return std::min<std::size_t>(spec.arity - (ends_with_request ? 1 : 0), core::kMostKeptArguments);
}

/// The record has room for its arguments, and for so many buffers.
RecordPointer make_record(const Binding &binding, std::size_t most_buffers, std::uint16_t home);

/// Ends the operation, on behalf of one of its owners.
void disown(Record *record, core::LazyStack stack = {});

} // namespace reqsan::mpi
