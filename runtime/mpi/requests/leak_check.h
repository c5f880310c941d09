// The operations that are still there when MPI has ended.
#pragma once

#include "core/lifecycle.h"

namespace reqsan::mpi {

/// Ends all operations. If `stack` is known, the pending ones are first reported as leaks.
void end_all_operations(core::LazyStack stack);

/// Ends only the world's operations, after MPI_Finalize, since those of an open session go on.
void end_operations_of_world(core::LazyStack stack);

} // namespace reqsan::mpi
