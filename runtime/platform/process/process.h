// Which process this is: the one that loaded the runtime, or a child that it has forked.
#pragma once

#include <unistd.h>

namespace reqsan {

/// Only entry/init.cpp writes to this state.
struct ProcessState {
  pid_t original_pid = 0;
  bool is_forked_child = false;
  bool began_as_fork = false; // also before MPI_Init, when the child may yet become a rank
};

inline constinit ProcessState process_state;

/// The child that a rank forks has copies of the records but no operations, and may find any lock
/// taken. So nothing is checked in it.
inline bool is_forked_child() { return process_state.is_forked_child; }

/// The result is false also in a child of vfork, which shares its parent's memory. The function
/// costs a system call.
inline bool is_original_process() { return getpid() == process_state.original_pid; }

} // namespace reqsan
