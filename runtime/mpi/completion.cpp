#include "mpi/completion.h"

#include "mpi/fast_lane.h"
#include "mpi/request_array.h"
#include "mpi/requests.h"

namespace reqsan::mpi {
namespace {

[[gnu::noinline]] void complete_in_table(MPI_Request handle, bool was_freed,
                                         core::Whereabouts whereabouts) {
  if (was_freed) {
    if (Record *record = take_request(handle)) drop_request(record, whereabouts);
  } else if (Record *record = find_request(handle)) {
    core::complete(*record, whereabouts);
  }
}

void complete(const RequestArray &requests, std::size_t index, core::Whereabouts whereabouts) {
  const MPI_Request handle = requests.before(index);
  const bool was_freed = requests.was_freed(index);
  if (handle != MPI_REQUEST_NULL && !(was_freed && fast_lane::complete(handle, whereabouts)))
    complete_in_table(handle, was_freed, whereabouts);
}

void complete_after_success(const Call &call, const RequestArray &requests) {
  if (call.has(Parameter::flag) && *call.get<const int *>(Parameter::flag) == 0) return;
  const int *indices = nullptr;
  auto count = static_cast<int>(requests.size());
  if (call.has(Parameter::index)) {
    indices = call.get<const int *>(Parameter::index);
    count = *indices != MPI_UNDEFINED ? 1 : 0;
  } else if (call.has(Parameter::outcount)) {
    indices = call.get<const int *>(Parameter::array_of_indices);
    count = *call.get<const int *>(Parameter::outcount);
    if (count == MPI_UNDEFINED) return;
  }
  for (int i = 0; i < count; ++i)
    complete(requests, indices != nullptr ? indices[i] : i, call.whereabouts());
}

/// A request that failed has ended too. An ordinary one shows that by its handle. A persistent one
/// is taken to have ended, since only an error code that may have been ignored could tell.
[[gnu::noinline]] void complete_after_failure(const Call call, const RequestArray &requests) {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Record *record = requests.was_freed(i) ? nullptr : find_request(requests.before(i));
    if (record == nullptr || record->posting.creation != nullptr || call.has(Parameter::request))
      complete(requests, i, call.whereabouts());
  }
}

/// An error handler has thrown or jumped, so anything may have ended.
void abandon(const void *array) {
  const auto &requests = *static_cast<const RequestArray *>(array);
  requests.swap_back();
  for (std::size_t i = 0; i < requests.size(); ++i)
    complete_in_table(requests.before(i), requests.was_freed(i), {});
}

} // namespace

int wait_or_test(const Call &call) {
  const RequestArray requests(call);
  os::UnlessFinished unless_finished(call.scope, abandon, &requests);
  const int result = call.forward();
  unless_finished.finish();
  if (result == MPI_SUCCESS) [[likely]]
    complete_after_success(call, requests);
  else
    complete_after_failure(call, requests);
  return result;
}

int inspect(const Call &call) {
  const auto handle = call.get<MPI_Request>(Parameter::request_handle);
  const int result = use_request(call);
  if (result != MPI_SUCCESS || *call.get<const int *>(Parameter::flag) != 0)
    for (Record *record = find_request(handle); record != nullptr; record = record->twin)
      core::complete(*record, call.whereabouts());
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
