#pragma once

#include "mpi/header.h"

namespace reqsan::mpi {

/// Starts a generalized request that does nothing. Returns MPI_REQUEST_NULL if none is left.
MPI_Request start_own_request();

} // namespace reqsan::mpi
