// MPI's start and end, and what the runtime knows of it in between.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int initialise(const Call &call);
int finalise(const Call &call);
int disconnect(const Call &call);

/// Whether the runtime has seen MPI_Init, and not yet MPI_Finalize.
bool has_world();
bool has_begun_to_finalise();
/// Whether the world or a session is still open. A signal handler may call it.
bool awaits_finalize();

/// Whether the world is up, as the library tells it. It takes no lock.
bool library_is_up();

/// False for all code until MPI is initialised, or locate_library() has found it.
bool is_library_code(Address instruction);
void locate_library();

/// Whether this thread may call MPI now, from outside any call of the program's.
bool may_call_library();

} // namespace reqsan::mpi
