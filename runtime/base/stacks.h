// Stacks of the runtime's own, each above a guard page. They take memory only as they are used.
#pragma once

#include "base/check.h"
#include "base/memory.h"
#include "common/support/range.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan {

/// The result is empty if the process has no address space left for the stack.
inline Range map_stack(Address size) {
  CHECK(size % kPageSize == 0);
  void *guard = memory::try_to_map_pages(size + kPageSize);
  if (guard == nullptr) return {};
  // The runtime defines mprotect() itself, and UCX hooks madvise().
  syscall(SYS_mprotect, guard, kPageSize, PROT_NONE);
  syscall(SYS_madvise, guard, size + kPageSize, MADV_NOHUGEPAGE);
  return Range::of(pointer_to(address_of(guard) + kPageSize), size);
}

inline void unmap_stack(Range stack) {
  memory::unmap_pages(pointer_to(stack.begin - kPageSize), stack.size() + kPageSize);
}

} // namespace reqsan
