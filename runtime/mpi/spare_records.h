#pragma once

#include "mpi/record.h"

namespace reqsan::mpi {

/// The records of one thread's plain operations that have ended, by the number of their row. Each
/// looks as it did while it was pending, so the next operation of that row changes only a few
/// fields.
class SpareRecords {
public:
  static constexpr std::size_t kRows = 32;

  SpareRecords() = default;
  SpareRecords(const SpareRecords &) = delete;
  SpareRecords &operator=(const SpareRecords &) = delete;
  ~SpareRecords();

  [[gnu::always_inline]] Record *pop(const Binding &binding, std::size_t row,
                                     const core::ThreadIndex &index) {
    Record *record = first_[row];
    if (record == nullptr) [[unlikely]]
      return make(binding, row, index);
    first_[row] = from_word<Record *>(record->handle);
    return record;
  }

  /// A row never has more than fit in the index's lists, since no other operation is plain.
  [[gnu::always_inline]] void push(Record *record) {
    record->handle = to_word(std::exchange(first_[record->row], record));
  }

  /// Makes a record from pop() look like a new one that has been judged, and not yet posted.
  static void make_ordinary(Record &record);

  /// Ends a pending operation that has one owner, if it is plain in the thread's own index. Its
  /// record is kept, unless it is judged to have come to harm.
  [[gnu::always_inline]] [[nodiscard]] bool try_to_end(Record *record, core::ThreadIndex &index,
                                                       core::LazyStack stack) {
    const core::Buffer *buffers = record->buffers.data();
    if (!core::try_to_unindex(*record, buffers, index)) [[unlikely]]
      return false;
    if (!core::is_unharmed(buffers[0]) ||
        (record->buffers.size() == 2 && !core::is_unharmed(buffers[1]))) [[unlikely]] {
      judge_and_destroy(record, stack);
      return true;
    }
    record->reported.store(false, std::memory_order_relaxed);
    push(record);
    return true;
  }

private:
  static void judge_and_destroy(Record *record, core::LazyStack stack);
  static Record *make(const Binding &binding, std::size_t row, const core::ThreadIndex &index);

  std::array<Record *, kRows> first_{};
};

} // namespace reqsan::mpi
