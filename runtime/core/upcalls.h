// The only calls that go from a layer to one that builds on it. Each is defined once, in the file
// that its comment names, or by a unit test. The test of the layers allows no others.
#pragma once

#include "common/support/range.h"

namespace reqsan::core {

struct Finding;
struct Operation;

/// Reports the finding. The caller holds no lock, and the call need not return.
/// See report/reporter.cpp.
void raise(const Finding &finding);

/// Ends all ranks, or returns where that cannot be done. See mpi/library_state.cpp.
void abort_all_ranks(int exit_code);

/// Ends the annotated operations that only the extent of a dying object shows to be over, before
/// its death is judged. The caller holds no lock. See checks/annotations/operations.cpp.
void end_released_operations_in(Range object);

/// Returns whether this Held operation merely keeps memory that may be unused. The verdict on its
/// death is then left to deferred_finding(). The caller holds a lock of the buffer index.
/// See mpi/one_sided/windows.cpp.
bool defers_verdict(const Operation &operation);

/// From now on the allocator's hooks must report every block, so they leave their fast paths.
/// See entry/allocators/malloc.cpp.
void report_every_allocation();

} // namespace reqsan::core
