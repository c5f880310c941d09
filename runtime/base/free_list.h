// Lists of unused items: a short one for each thread, in front of one that all threads share.
#pragma once

#include "base/spin_lock.h"

#include <mutex>

namespace reqsan {

struct FreeItem {
  FreeItem *next_free = nullptr;
};

struct SharedFreeList {
  SpinLock lock;
  FreeItem *first = nullptr;
};

/// Meant to be thread-local. It takes the shared list's lock once in kBatch items at most.
class LocalFreeList {
public:
  /// Null if both lists are empty.
  FreeItem *pop(SharedFreeList &shared) {
    if (first_ == nullptr) [[unlikely]]
      refill(shared);
    FreeItem *item = first_;
    if (item != nullptr) {
      first_ = item->next_free;
      --length_;
    }
    return item;
  }

  void push(FreeItem *item, SharedFreeList &shared) {
    item->next_free = first_;
    first_ = item;
    if (++length_ > 2 * kBatch) [[unlikely]]
      shrink_to(kBatch, shared);
  }

  [[gnu::noinline]] void shrink_to(unsigned length, SharedFreeList &shared) {
    const std::lock_guard guard(shared.lock);
    for (; length_ > length; --length_) move_first(first_, shared.first);
  }

private:
  static constexpr unsigned kBatch = 64;

  static void move_first(FreeItem *&from, FreeItem *&to) {
    FreeItem *item = from;
    from = item->next_free;
    item->next_free = to;
    to = item;
  }

  [[gnu::noinline]] void refill(SharedFreeList &shared) {
    const std::lock_guard guard(shared.lock);
    for (; length_ < kBatch && shared.first != nullptr; ++length_) move_first(shared.first, first_);
  }

  FreeItem *first_ = nullptr;
  unsigned length_ = 0;
};

} // namespace reqsan
