#include "mpi/completion.h"

#include "mpi/request_array.h"
#include "mpi/requests.h"

namespace reqsan::mpi {
namespace {

void complete(const RequestArray &requests, std::size_t index) {
  const MPI_Request handle = requests.before(index);
  if (handle == MPI_REQUEST_NULL) return;
  if (requests.was_freed(index)) {
    if (Record *record = take_request(handle)) drop_request(record);
  } else if (Record *record = find_request(handle)) {
    core::complete(*record);
  }
}

void complete_all(const RequestArray &requests) {
  for (std::size_t i = 0; i < requests.size(); ++i) complete(requests, i);
}

void complete_after_success(const Call &call, const RequestArray &requests) {
  if (call.has(Parameter::flag) && *call.get<const int *>(Parameter::flag) == 0) return;
  if (call.has(Parameter::index)) {
    const int index = *call.get<const int *>(Parameter::index);
    if (index != MPI_UNDEFINED) complete(requests, index);
  } else if (call.has(Parameter::outcount)) {
    const int count = *call.get<const int *>(Parameter::outcount);
    for (int i = 0; count != MPI_UNDEFINED && i < count; ++i)
      complete(requests, call.get<const int *>(Parameter::array_of_indices)[i]);
  } else {
    complete_all(requests);
  }
}

/// A request that failed has ended too. An ordinary one shows that by its handle. A persistent one
/// is taken to have ended, since only an error code that may have been ignored could tell.
void complete_after_failure(const Call &call, const RequestArray &requests) {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Record *record = requests.was_freed(i) ? nullptr : find_request(requests.before(i));
    if (record == nullptr || record->posting.creation != nullptr || call.has(Parameter::request))
      complete(requests, i);
  }
}

/// An error handler has thrown or jumped, so anything may have ended.
void abandon(void *array) {
  auto &requests = *static_cast<RequestArray *>(array);
  requests.swap_back();
  for (std::size_t i = 0; i < requests.size(); ++i)
    if (Record *record = find_request(requests.before(i))) record->reported = true;
  complete_all(requests);
}

} // namespace

int wait_or_test(Call &call) {
  RequestArray requests(call);
  os::UnlessFinished unless_finished(call.scope, abandon, &requests);
  const int result = call.forward();
  unless_finished.finish();
  if (result == MPI_SUCCESS) [[likely]]
    complete_after_success(call, requests);
  else
    complete_after_failure(call, requests);
  return result;
}

int inspect(Call &call) {
  const auto handle = call.get<MPI_Request>(Parameter::request_handle);
  const int result = use_request(call);
  if (result != MPI_SUCCESS || *call.get<const int *>(Parameter::flag) != 0)
    for (Record *record = find_request(handle); record != nullptr; record = record->twin)
      core::complete(*record);
  return result;
}

int use_request(Call &call) {
  if (call.has(Parameter::request)) {
    const RequestArray requests(call);
    return call.forward();
  }
  call[Parameter::request_handle] =
      to_word(real_handle(call.get<MPI_Request>(Parameter::request_handle)));
  return call.forward();
}

} // namespace reqsan::mpi
