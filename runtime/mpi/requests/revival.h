// Judges, at the start of a persistent request, whether a buffer that died meanwhile is live memory
// again. Libraries such as PETSc keep requests by their addresses, and rely on that.
#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// Takes back the death of each buffer that may be alive again, and returns true if there was one.
/// The record must be inactive, and is being started at `caller`.
bool revive_buffers(Record &record, const MachineFrame &caller);

} // namespace reqsan::mpi
