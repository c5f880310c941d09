// The calls that start and end the world, sessions and connections.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int initialise(const Call &call);
int finalise(const Call &call);
int disconnect(const Call &call);

} // namespace reqsan::mpi
