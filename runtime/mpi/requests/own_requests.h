#pragma once

#include "mpi/header.h"

namespace reqsan::mpi {

/// Starts a generalized request that does nothing. Null if the library has none left.
MPI_Request start_own_request();

} // namespace reqsan::mpi
