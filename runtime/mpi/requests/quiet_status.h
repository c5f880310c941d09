#pragma once

#include "mpi/header.h"

namespace reqsan::mpi {

/// Does MPI_Request_get_status for a request that the program has freed. Where the library allows
/// it, the error of an operation that failed, such as a truncated receive, runs no handler. The
/// status may stay unset.
int get_status_quietly(MPI_Request request, int *flag, MPI_Status *status);

} // namespace reqsan::mpi
