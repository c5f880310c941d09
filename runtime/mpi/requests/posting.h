#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// For every call that leaves an operation pending.
int post(const Call &call);

/// When a handler of the program's returns, MPICH 5 gives MPI_SUCCESS for the call that failed, and
/// leaves its request as it was.
inline constinit std::atomic<bool> failure_may_pass_for_success{false};

/// The call has returned MPI_SUCCESS, and any request of its is not null.
void trust_communicator_of(const Call &call);

/// The program is about to make an error handler of its own.
void note_error_handler();

} // namespace reqsan::mpi
