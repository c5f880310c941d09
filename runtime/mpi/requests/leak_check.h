// The operations that are still there when MPI has ended.
#pragma once

#include "core/lifecycle.h"

namespace reqsan::mpi {

/// Ends them all. With a stack, those that are pending are first reported as leaks.
void end_all_operations(core::LazyStack stack);

/// The same after MPI_Finalize while a session is open, whose operations go on.
void end_operations_of_world(core::LazyStack stack);

} // namespace reqsan::mpi
