// MPI_Alloc_mem and MPI_Free_mem.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int allocate_memory(const Call &call);
int free_memory(const Call &call);

} // namespace reqsan::mpi
