#include "platform/memory/readable.h"

#include "common/support/keep_errno.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan {

bool is_readable(Address byte) {
  // The kernel copies the mask in before it looks at `how`, so this fails with EFAULT or EINVAL
  // and changes nothing. It would skip a null mask.
  constexpr long kInvalidHow = -1;
  constexpr Address kMaskSize = 8;
  if (byte < kPageSize) return false;
  const KeepErrno keep_errno;
  syscall(SYS_rt_sigprocmask, kInvalidHow, byte / kMaskSize * kMaskSize, nullptr, kMaskSize);
  return errno == EINVAL;
}

} // namespace reqsan
