#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// Handles every call that leaves an operation pending.
int post(const Call &call);

/// When a handler of the program's returns, MPICH 5 gives MPI_SUCCESS for the call that failed, and
/// leaves its request as it was.
inline constinit std::atomic<bool> failure_may_pass_for_success{false};

/// Marks the communicator as valid. The call must have succeeded, and any request must not be null.
void trust_communicator_of(const Call &call);

/// Runs when the program is about to create an error handler of its own.
void note_error_handler();

} // namespace reqsan::mpi
