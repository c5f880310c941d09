// The calls that tell the program that a request is complete.
#pragma once

#include "mpi/requests/request_array.h"

namespace reqsan::mpi {

namespace detail {

/// Visits the index of each of the `size` requests that a successful call reports as complete.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_ended(const Call &call, std::size_t size, Visit visit) {
  if (call.has(Parameter::flag) && *call.get<const int *>(Parameter::flag) == 0) return;
  const int *indices = nullptr;
  std::size_t count = size;
  if (call.has(Parameter::index)) {
    indices = call.get<const int *>(Parameter::index);
    count = *indices != MPI_UNDEFINED ? 1 : 0;
  } else if (call.has(Parameter::outcount)) {
    indices = call.get<const int *>(Parameter::array_of_indices);
    const int ended = *call.get<const int *>(Parameter::outcount);
    count = ended != MPI_UNDEFINED ? ended : 0;
  }
  for (std::size_t i = 0; i < count; ++i) visit(indices != nullptr ? indices[i] : i);
}

/// `planner` is the thread's, or null. See requests_are_shared() for `are_shared`.
[[gnu::always_inline]] inline void complete(const Requests &requests, std::size_t index,
                                            core::LazyStack stack, ThreadContext *planner,
                                            bool are_shared) {
  if (requests.real(index) == MPI_REQUEST_NULL) [[likely]] {
    Record *record = requests.take_record(index, are_shared);
    requests.give_null(index);
    if (record != nullptr && !try_to_end_plain(planner, record, stack)) [[unlikely]]
      drop_request(record, stack);
  } else if (Record *record = requests.record(index)) {
    core::complete(*record, stack);
  }
}

void complete_after_failure(const Requests &requests, bool is_single, core::LazyStack stack);
void abandon(const void *requests);

} // namespace detail

[[gnu::always_inline]] inline int wait_or_test(const Call &call) {
  if (Requests::are_none(call)) [[unlikely]]
    return call.forward();
  Requests::Room room; // NOLINT(cppcoreguidelines-pro-type-member-init)
  Requests requests(call, room);
  // What is out of line gets a copy, so that the original can stay in registers.
  const Requests copy = requests;
  UnlessFinished unless_finished(call.scope, detail::abandon, &copy);
  const int result = call.forward();
  unless_finished.finish();
  const auto complete_ended = [&](ThreadContext *planner,
                                  bool are_shared) __attribute__((always_inline)) {
    detail::for_each_ended(call, requests.size(), [&](std::size_t index) {
      detail::complete(requests, index, call.lazy_stack(), planner, are_shared);
    });
  };
  // A fiber may have changed threads during the call. The usual case gets a loop of its own.
  ThreadContext *const planner = this_thread.planner;
  if (result != MPI_SUCCESS) [[unlikely]]
    detail::complete_after_failure(copy, call.has(Parameter::request), call.lazy_stack());
  else if (planner != nullptr && !requests_are_shared()) [[likely]]
    complete_ended(planner, false);
  else
    complete_ended(planner, true);
  requests.release();
  return result;
}

/// MPI_Request_get_status completes the operation, and leaves the request.
int inspect(const Call &call);

/// Handles the calls that only need the library's own handle. MPI_Cancel completes nothing.
int use_request(const Call &call);

} // namespace reqsan::mpi
