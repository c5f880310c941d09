#pragma once

#include <cerrno>

namespace reqsan::os {

/// The child that a rank forks has copies of the records but no operations, and may find any lock
/// taken.
inline constinit bool forked = false;
inline bool is_forked_child() { return forked; }

/// Also before MPI_Init, when the child may yet become a rank.
inline constinit bool began_as_fork = false;

/// False also in a child of vfork, which shares its parent's memory. It costs a system call.
bool is_original_process();

/// For checks that run between two statements of the program.
class KeepErrno {
public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno &) = delete;
  KeepErrno &operator=(const KeepErrno &) = delete;
  ~KeepErrno() { errno = saved_; }

private:
  int saved_ = errno;
};

} // namespace reqsan::os
