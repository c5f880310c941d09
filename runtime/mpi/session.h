// MPI's start and end, and what the runtime knows of it in between.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int initialise(const Call &call);
int finalise(const Call &call);
int disconnect(const Call &call);

bool is_library_code(Address instruction);

/// Whether this thread may call MPI now, from outside any call of the program's.
bool may_call_library();

} // namespace reqsan::mpi
