#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// Handles MPI_Comm_spawn and MPI_Comm_spawn_multiple. The launcher gives the new processes its own
/// environment, so if this rank has the runtime preloaded, they are made to preload it too.
int spawn(const Call &call);

} // namespace reqsan::mpi
