#include "mpi/requests/completion.h"

#include "core/tally.h"
#include "mpi/requests/fast_lane.h"
#include "mpi/requests/request_array.h"
#include "mpi/requests/request_table.h"

namespace reqsan::mpi {
namespace {

/// The requests of one call of the wait and test family.
class Awaited {
public:
  explicit Awaited(const Call &call) : requests_(call), frame_(call.frame) {
    if (requests_need_locks() && size() != 0) claim_all();
  }
  Awaited(const Awaited &) = delete;
  Awaited &operator=(const Awaited &) = delete;
  ~Awaited() {
    if (claimed_ != nullptr) release_claims();
  }

  [[nodiscard]] std::size_t size() const { return requests_.size(); }

  void complete(std::size_t index) const {
    const MPI_Request handle = requests_.before(index);
    if (handle != MPI_REQUEST_NULL &&
        !(requests_.was_freed(index) && fast_lane::complete(handle, frame_)))
      complete_in_table(index, lazy_stack_above(frame_));
  }

  /// A request that failed has ended too. Among several, an ordinary one shows that by its handle.
  /// A persistent one is assumed to have ended, since only a status that may be ignored could tell.
  [[gnu::noinline]] void complete_after_failure(bool is_single) const {
    for (std::size_t i = 0; i < size(); ++i) {
      const Record *record =
          requests_.was_freed(i) ? nullptr : find_request(requests_.before(i), claimant_);
      if (record == nullptr || record->posting.is_persistent() || is_single) complete(i);
    }
  }

  /// An error handler has thrown or jumped, so anything may have ended.
  static void abandon(const void *self) {
    const auto &awaited = *static_cast<const Awaited *>(self);
    awaited.requests_.swap_back();
    for (std::size_t i = 0; i < awaited.size(); ++i) awaited.complete_in_table(i, {});
    if (awaited.claimed_ != nullptr) awaited.release_claims();
  }

private:
  [[gnu::noinline]] void claim_all() {
    claimant_ = thread_number();
    claimed_ = static_cast<bool *>(memory::allocate(size()));
    for (std::size_t i = 0; i < size(); ++i)
      claimed_[i] = requests_.before(i) != MPI_REQUEST_NULL && claim_request(requests_.before(i));
  }

  [[gnu::noinline]] void release_claims() const {
    for (std::size_t i = 0; i < size(); ++i)
      if (claimed_[i]) unclaim_request(requests_.before(i), claimant_);
    memory::release(std::exchange(claimed_, nullptr), size());
  }

  [[gnu::noinline]] void complete_in_table(std::size_t index, core::LazyStack stack) const {
    if (claimed_ != nullptr && !claimed_[index]) return;
    const MPI_Request handle = requests_.before(index);
    if (!requests_.was_freed(index)) {
      if (Record *record = find_request(handle, claimant_)) core::complete(*record, stack);
      return;
    }
    if (claimed_ != nullptr) claimed_[index] = false;
    if (Record *record = take_request(handle, claimant_)) drop_request(record, stack);
  }

  RequestArray requests_;
  const void *frame_;
  std::uint32_t claimant_ = 0;
  mutable bool *claimed_ = nullptr; // one for each request, with concurrent calls
};

/// Visits the index of each of the `size` requests that a successful call reports as complete.
template <typename Visit> void for_each_ended(const Call &call, std::size_t size, Visit visit) {
  if (call.has(Parameter::flag) && *call.get<const int *>(Parameter::flag) == 0) return;
  const int *indices = nullptr;
  auto count = static_cast<int>(size);
  if (call.has(Parameter::index)) {
    indices = call.get<const int *>(Parameter::index);
    count = *indices != MPI_UNDEFINED ? 1 : 0;
  } else if (call.has(Parameter::outcount)) {
    indices = call.get<const int *>(Parameter::array_of_indices);
    count = *call.get<const int *>(Parameter::outcount);
    if (count == MPI_UNDEFINED) return;
  }
  for (int i = 0; i < count; ++i) visit(indices != nullptr ? indices[i] : i);
}

/// Completes the operations under this handle, but keeps the request itself.
void complete_operations_of(MPI_Request handle, const Call &call) {
  for (Record *record = find_request(handle); record != nullptr; record = record->same_handle)
    core::complete(*record, call.lazy_stack());
}

int inspect_many(const Call &call) {
  const auto *handles = call.get<const MPI_Request *>(Parameter::request_handles);
  if (handles == nullptr || call[Parameter::count] <= 0) return call.forward();
  // The program's array is constant, so proxies are swapped in a copy.
  std::vector<MPI_Request> real(handles, handles + call[Parameter::count]);
  for (MPI_Request &handle : real) handle = real_handle(handle);
  call[Parameter::request_handles] = to_word(real.data());
  const int result = call.forward();
  const auto complete = [&](std::size_t index) { complete_operations_of(handles[index], call); };
  if (result == MPI_SUCCESS)
    for_each_ended(call, real.size(), complete);
  else // only statuses that may be ignored could tell which have ended
    for (std::size_t i = 0; i < real.size(); ++i) complete(i);
  return result;
}

} // namespace

int wait_or_test(const Call &call) {
  const Awaited awaited(call);
  UnlessFinished unless_finished(call.scope, Awaited::abandon, &awaited);
  const int result = call.forward();
  unless_finished.finish();
  if (result == MPI_SUCCESS) [[likely]]
    for_each_ended(call, awaited.size(), [&](std::size_t index) { awaited.complete(index); });
  else
    awaited.complete_after_failure(call.has(Parameter::request));
  return result;
}

int inspect(const Call &call) {
  if (call.has(Parameter::request_handles)) return inspect_many(call);
  const auto handle = call.get<MPI_Request>(Parameter::request_handle);
  const int result = use_request(call);
  // A call that has no flag parameter returns the flag as its result.
  if (result != MPI_SUCCESS ||
      (call.has(Parameter::flag) && *call.get<const int *>(Parameter::flag) != 0))
    complete_operations_of(handle, call);
  return result;
}

int use_request(const Call &call) {
  if (call.has(Parameter::request)) {
    const RequestArray requests(call);
    return call.forward();
  }
  call[Parameter::request_handle] =
      to_word(real_handle(call.get<MPI_Request>(Parameter::request_handle)));
  return call.forward();
}

} // namespace reqsan::mpi
