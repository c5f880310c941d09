// The runtime's table of MPI calls, by symbol.
#pragma once

#include "common/calls/call_spec.h"

#include <string_view>

namespace reqsan::pass {

/// The row for a symbol such as MPI_Isend, PMPI_Isend or MPIX_Bcast_init, or null.
const mpi::CallSpec *find_mpi_call(std::string_view symbol);

/// Whether the operation uses the memory that this argument points to.
bool is_buffer_argument(const mpi::CallSpec &call, unsigned position);

} // namespace reqsan::pass
