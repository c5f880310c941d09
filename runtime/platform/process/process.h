#pragma once

namespace reqsan::os {

/// The child that a rank forks has copies of the records but no operations, and may find any lock
/// taken.
inline constinit bool forked = false;
inline bool is_forked_child() { return forked; }

/// Also before MPI_Init, when the child may yet become a rank.
inline constinit bool began_as_fork = false;

/// False also in a child of vfork, which shares its parent's memory. It costs a system call.
bool is_original_process();

/// This process is about to initialise MPI.
void become_rank();

} // namespace reqsan::os
