// Lists of unused items: a short one for each thread, in front of one that all threads share.
#pragma once

namespace reqsan {

struct FreeItem {
  FreeItem *next_free = nullptr;
};

struct SharedFreeList;

/// One thread's list. It takes the shared list's lock once in kBatch items at most.
class LocalFreeList {
public:
  /// The result is null if this list and the shared list are both empty.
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

  void shrink_to(unsigned length, SharedFreeList &shared);

private:
  static constexpr unsigned kBatch = 64;

  void refill(SharedFreeList &shared);

  FreeItem *first_ = nullptr;
  unsigned length_ = 0;
};

} // namespace reqsan
