// Judges, at the start of a persistent request, whether a buffer that died meanwhile is live memory
// again. Libraries such as PETSc keep requests by their addresses, and rely on that.
#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// Takes back the death of each buffer that is not surely still dead. True if there was one. The
/// record is inactive, and is started at `caller`.
bool revive_buffers(Record &record, const MachineFrame &caller);

} // namespace reqsan::mpi
