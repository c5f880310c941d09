// The operations that are still there when MPI has ended.
#pragma once

#include "core/lifecycle.h"

namespace reqsan::mpi {

/// Ends them all. With whereabouts, those that are pending are first reported as leaks.
void end_leftovers(core::Whereabouts whereabouts);

/// The same after MPI_Finalize while a session is open, whose operations go on.
void end_leftovers_of_world(core::Whereabouts whereabouts);

} // namespace reqsan::mpi
