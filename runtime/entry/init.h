// The steps by which the runtime starts. init.cpp has their order.
#pragma once

namespace reqsan::entry {

/// Prepares this process as a rank, just before it initialises MPI.
void become_rank();

// The C library's functions are looked up early, since neither a signal handler nor the child of a
// vfork may be the first to call dlsym.
void find_exec_functions();
void find_jump_functions();
void find_mapping_functions();

} // namespace reqsan::entry
