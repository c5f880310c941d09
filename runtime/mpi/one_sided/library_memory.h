// Memory that the library allocates for the program.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int allocate_memory(const Call &call);
int free_memory(const Call &call);

int allocate_window(const Call &call);
/// Judges the death of the memory that the library allocated for a window about to be freed.
void judge_memory_allocated_with(const Call &call, Word window);
/// Runs when the library has shut down, since new windows may get the handles of unfreed ones.
void forget_allocated_windows();

} // namespace reqsan::mpi
