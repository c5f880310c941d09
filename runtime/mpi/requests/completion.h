// The calls that tell the program that a request is complete.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int wait_or_test(const Call &call);

/// MPI_Request_get_status completes the operation, and leaves the request.
int inspect(const Call &call);

/// Handles the calls that only need the library's own handle. MPI_Cancel completes nothing.
int use_request(const Call &call);

} // namespace reqsan::mpi
