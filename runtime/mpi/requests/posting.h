#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// Handles every call that leaves an operation pending.
int post(Call call);

/// When a handler of the program's returns, MPICH 5 gives MPI_SUCCESS for the call that failed, and
/// leaves its request as it was.
inline constinit Relaxed<bool> failure_may_pass_for_success{false};

// These two functions run before and after a call that posts. `request` is null if it has none.
inline void prepare_to_post(MPI_Request *request) {
  if (failure_may_pass_for_success && request != nullptr) [[unlikely]]
    *request = MPI_REQUEST_NULL;
}
inline bool has_posted(int result, const MPI_Request *request) {
  return result == MPI_SUCCESS &&
         (!failure_may_pass_for_success || request == nullptr || *request != MPI_REQUEST_NULL);
}

/// Makes the operation of a spare record pending, where it cannot be plain.
void post_as_ordinary(Record &record);

/// Marks the communicator as valid. The call must have succeeded, and any request must not be null.
void trust_communicator_of(const Call &call);

/// Runs when the program is about to create an error handler of its own.
void note_error_handler();

} // namespace reqsan::mpi
