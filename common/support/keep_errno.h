#pragma once

#include <cerrno>

namespace reqsan {

/// For code that runs between a failure and the look at its errno, such as any check.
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
