#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// For MPI_Comm_spawn and MPI_Comm_spawn_multiple. The launcher starts their processes, with its
/// own environment. So where this rank has the runtime preloaded, they are made to preload it too.
int spawn(const Call &call);

} // namespace reqsan::mpi
