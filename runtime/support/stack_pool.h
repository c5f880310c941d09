#pragma once

#include "support/free_list.h"
#include "support/memory.h"
#include "support/range.h"

#include <utility>

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan {

/// Stacks of one size, each above a guard page. They take memory only as they are used.
class StackPool {
public:
  explicit constexpr StackPool(Address size) noexcept : size_(size) {}

  Range take() {
    if (FreeItem *link = pop()) return {end_of(link) - size_, end_of(link)};
    void *guard = memory::map_pages(size_ + kPageSize);
    syscall(SYS_mprotect, guard, kPageSize, PROT_NONE); // mprotect() is the runtime's own
    madvise(guard, size_ + kPageSize, MADV_NOHUGEPAGE);
    return Range::of(pointer_to(address_of(guard) + kPageSize), size_);
  }

  void give_back(Range stack) {
    auto *link = pointer_to<FreeItem>(stack.end) - 1;
    const std::lock_guard guard(spare_.lock);
    link->next_free = std::exchange(spare_.first, link);
  }

private:
  static Address end_of(const FreeItem *link) { return address_of(link + 1); }

  FreeItem *pop() {
    const std::lock_guard guard(spare_.lock);
    return spare_.first != nullptr ? std::exchange(spare_.first, spare_.first->next_free) : nullptr;
  }

  Address size_;
  SharedFreeList spare_; // linked by their topmost bytes
};

} // namespace reqsan
