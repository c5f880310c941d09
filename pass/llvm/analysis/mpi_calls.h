// This file has what the pass asks of the table of MPI calls.
#pragma once

#include "common/calls/lookup.h"

namespace reqsan::pass {

/// Returns whether the operation uses the memory that this argument points to.
bool is_buffer_argument(const mpi::CallSpec &call, unsigned position);

} // namespace reqsan::pass
