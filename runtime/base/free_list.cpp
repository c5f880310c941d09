#include "base/free_list.h"

#include "base/spin_lock.h"

#include <utility>

namespace reqsan {
namespace {

void move_first(FreeItem *&from, FreeItem *&to) {
  FreeItem *item = std::exchange(from, from->next_free);
  item->next_free = std::exchange(to, item);
}

} // namespace

void LocalFreeList::shrink_to(unsigned length, SharedFreeList &shared) {
  const std::lock_guard guard(shared.lock);
  for (; length_ > length; --length_) move_first(first_, shared.first);
}

void LocalFreeList::refill(SharedFreeList &shared) {
  const std::lock_guard guard(shared.lock);
  for (; length_ < kBatch && shared.first != nullptr; ++length_) move_first(shared.first, first_);
}

} // namespace reqsan
