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

  /// Returns the record that pop() would take, or null.
  [[gnu::always_inline]] [[nodiscard]] Record *first(std::size_t row) const { return first_[row]; }
  [[gnu::always_inline]] void pop(Record *first, std::size_t row) {
    first_[row] = from_word<Record *>(first->handle);
  }

  /// Adds a record to a row that has none.
  Record *make(const Binding &binding, std::size_t row, const core::ThreadIndex &index);

  /// Makes a record from pop() look like a new one that has been judged, and not yet posted.
  static void make_ordinary(Record &record);
  /// Destroys a record from pop() whose call has failed.
  static void discard(Record *record) { judge_and_destroy(record, {}); }

  /// Ends a pending operation that has one owner, if it is plain in the thread's own index. Its
  /// record is kept, unless it has come to harm. See stack_of() for `scope`.
  [[gnu::always_inline]] [[nodiscard]] bool try_to_end(Record *record, core::ThreadIndex &index,
                                                       const LibraryCall *scope) {
    if (!index.try_to_enter()) [[unlikely]]
      return false;
    if (record->plain_home != index.number) [[unlikely]] {
      index.leave();
      return false;
    }
    if (record->buffers[0].use.writes)
      end<true>(record, index, scope);
    else if (record->buffers.size() == 1)
      end<false>(record, index, scope);
    else
      end<false, true>(record, index, scope);
    return true;
  }

  /// A plain operation has one buffer, or one that is read and then one that is written.
  static constexpr bool may_be_plain(const CallSpec &spec) {
    return spec.most_buffers == 1 ||
           (spec.most_buffers == 2 && !spec.buffers[0].writes && spec.buffers[1].writes);
  }

private:
  /// The index must be locked, and is unlocked here.
  template <bool... kWrites>
  [[gnu::always_inline]] void end(Record *record, core::ThreadIndex &index,
                                  const LibraryCall *scope) {
    const core::Buffer *buffer = record->buffers.data();
    index.remove_plain<kWrites...>(buffer);
    index.leave();
    if (!(core::is_unharmed(*buffer++, kWrites) && ...)) [[unlikely]] {
      judge_and_destroy(record, stack_of(scope));
      return;
    }
    record->reported.store(false, std::memory_order_relaxed);
    push(record);
  }

  /// A row never has more than fit in the index's lists, since no other operation is plain.
  [[gnu::always_inline]] void push(Record *record) {
    record->handle = to_word(std::exchange(first_[record->row], record));
  }

  static void judge_and_destroy(Record *record, core::LazyStack stack);

  std::array<Record *, kRows> first_{};
};

} // namespace reqsan::mpi
