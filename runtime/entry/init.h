// The steps by which the runtime starts. init.cpp has their order.
#pragma once

namespace reqsan::entry {

/// This process is about to initialise MPI.
void become_rank();

// These look up the C library's functions, since neither a signal handler nor the child of a vfork
// may be the first to call dlsym.
void find_exec_functions();
void find_jump_functions();

} // namespace reqsan::entry
