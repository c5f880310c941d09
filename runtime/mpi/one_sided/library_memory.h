// Memory that the library allocates for the program.
#pragma once

#include "mpi/call.h"

namespace reqsan::mpi {

int allocate_memory(const Call &call);
int free_memory(const Call &call);

int allocate_window(const Call &call);
/// The window is about to be freed, and with it any memory that it came with.
void judge_window_memory(const Call &call, Word window);
/// The library has shut down, and may give the handles of unfreed windows to new ones.
void forget_window_memory();

} // namespace reqsan::mpi
