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
  [[nodiscard]] bool empty() const { return first_ == nullptr; }

  /// The list must not be empty.
  FreeItem *pop() {
    FreeItem *item = first_;
    first_ = item->next_free;
    --length_;
    return item;
  }

  /// The result is false if the list has grown so long that shrink() is due.
  [[nodiscard]] bool push(FreeItem *item) {
    item->next_free = first_;
    first_ = item;
    return ++length_ <= 2 * kBatch;
  }

  /// The list stays empty if the shared list is.
  void refill(SharedFreeList &shared);
  void shrink(SharedFreeList &shared) { shrink_to(kBatch, shared); }
  void give_all_to(SharedFreeList &shared) { shrink_to(0, shared); }

private:
  static constexpr unsigned kBatch = 64;

  void shrink_to(unsigned length, SharedFreeList &shared);

  FreeItem *first_ = nullptr;
  unsigned length_ = 0;
};

} // namespace reqsan
