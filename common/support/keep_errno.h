#pragma once

#include <cerrno>

namespace reqsan {

/// Restores errno at the end of a scope, since a check may run before the program has read errno.
class KeepErrno {
public:
  KeepErrno() = default;
  KeepErrno(const KeepErrno &) = delete;
  KeepErrno &operator=(const KeepErrno &) = delete;
  ~KeepErrno() { errno = saved_; }

private:
  int saved_ = errno;
};

} // namespace reqsan
