// After MPI_Request_free, the program may learn by other means that an operation is over. So the
// request is held back, and the library is asked before the operation is ever reported.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int free_request(const Call &call);

/// See core::Library::confirm_pending.
bool confirm_freed_request_pending(const core::Operation *operation);

/// Asks about the held requests in turn, at most so many, and frees those that are complete.
void reap_freed_requests(std::size_t tries = SIZE_MAX);

/// Frees all held requests, and counts as unchecked those that are not complete.
void release_freed_requests();

} // namespace reqsan::mpi
