#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// Handles the calls that use their buffers only until they return.
int use_buffers(const Call &call);

} // namespace reqsan::mpi
