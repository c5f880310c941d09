#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

/// For every call that leaves an operation pending.
int post(const Call &call);

} // namespace reqsan::mpi
