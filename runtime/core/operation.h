// The records of pending operations. The layer that posts an operation owns its record, and may
// derive from it. Other threads reach it only through the buffer index, under the index's locks.
#pragma once

#include "base/check.h"
#include "base/memory.h"
#include "core/footprints/footprint.h"
#include "core/index/interval_tree.h"
#include "core/object.h"
#include "core/posting.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>

namespace reqsan::core {

/// One pointer argument of a call, and what the library does through it.
struct BufferUse {
  Footprint footprint;
  Object object; // that it points into; empty where unknown
  const char *argument = nullptr;
  /// Where its object is not known: a number for the frame that holds it, or 0.
  std::uint32_t frame_record = 0;
  bool writes : 1 = false;
  /// Its displacements are in bytes, and are not known to stay in one object: they may join
  /// several.
  bool may_join_objects : 1 = false;
  /// The library moves none of these bytes. They are at most Held, whatever their operation is.
  bool stays_in_place : 1 = false;

  [[nodiscard]] bool lies_where_it_starts() const {
    return footprint.is_contiguous() && !may_join_objects;
  }

  /// Whether the death of an object with these bytes ends the buffer's life. A run that only spills
  /// into the object has too large a count, for which its neighbour is not to blame.
  [[nodiscard]] bool lies_in(Range bytes) const {
    return lies_where_it_starts() ? bytes.contains(footprint.begin()) : footprint.intersects(bytes);
  }
};

enum class BufferState : std::uint8_t {
  Idle,     // of a persistent operation between its runs: it may die, if it is not started again
  Held,     // it must stay alive, but the program may use it
  InFlight, // it belongs to the library
};

enum class ChecksumKind : std::uint8_t { None, Word, Hash };

/// Bits for searching the buffer index.
enum Activity : std::uint8_t { kReading = 1, kWriting = 2, kResting = 4, kAnyActivity = 7 };

struct Buffer : IntervalNode {
  Buffer(Operation &operation, Footprint footprint, const char *argument, bool writes)
      : use{.footprint = std::move(footprint),
            .object = {},
            .argument = argument,
            .writes = writes},
        distance_from_operation_(address_of(this) - address_of(&operation)) {
    hull = use.footprint.hull();
  }

  /// The buffer has only ever been contiguous.
  void reuse_for(Range bytes, const char *argument, bool writes) {
    CHECK(!is_in_shard);
    hull = bytes;
    use.footprint.move_run_to(bytes);
    use.argument = argument;
    use.writes = writes;
  }

  [[nodiscard]] unsigned activity() const {
    if (state != BufferState::InFlight) return kResting;
    return use.writes ? kWriting : kReading;
  }

  [[nodiscard]] Operation &operation() const {
    return *pointer_to<Operation>(address_of(this) - distance_from_operation_);
  }

  [[no_unique_address]] BufferUse use;
  ChecksumKind checksum_kind = ChecksumKind::None;
  // The index's locks guard these, and `death`.
  BufferState state = BufferState::Idle;
  bool is_in_shard : 1 = false;
  bool is_on_stack : 1 = false;
  bool is_in_filter : 1 = false;
  bool is_in_access_filter : 1 = false;

  std::uint32_t checksum = 0;

private:
  std::uint32_t distance_from_operation_;

public:
  std::unique_ptr<Death> death; // while it is set, the buffer is out of the index
};

/// An operation's buffers, which lie a little way behind it in its block.
class BufferList {
public:
  BufferList() = default;
  BufferList(const BufferList &) = delete;
  BufferList &operator=(const BufferList &) = delete;

  void start_at(const void *first) { distance_ = address_of(first) - address_of(this); }
  Buffer *grow() { return data() + size_++; }

  [[nodiscard]] Buffer *data() const { return pointer_to<Buffer>(address_of(this) + distance_); }
  [[nodiscard]] Buffer *begin() const { return data(); }
  [[nodiscard]] Buffer *end() const { return data() + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  Buffer &operator[](std::size_t index) const { return data()[index]; }

private:
  std::uint32_t size_ = 0;
  std::uint8_t distance_ = 0;
};

/// Its block goes on with the call's first arguments, and then with the buffers. Programs keep
/// hundreds of thousands pending, so small fields fill the padding of their neighbours.
struct Operation {

  Buffer &add_buffer(Footprint footprint, const char *argument, bool writes) {
    CHECK(address_of(buffers.end() + 1) <= address_of(this) + block_size);
    return *std::construct_at(buffers.grow(), *this, std::move(footprint), argument, writes);
  }

  [[nodiscard]] std::span<Word> arguments() const {
    return {reinterpret_cast<Word *>(buffers.data()) - argument_count, argument_count};
  }

  /// A copy, which outlives the record.
  [[nodiscard]] Posting posting_in_full() const {
    Posting whole{posting};
    std::ranges::copy(arguments(), whole.arguments.begin());
    return whole;
  }

  [[no_unique_address]] Provenance posting;
  std::uint32_t block_size = 0;
  Word handle = 0; // what the library knows it by, if anything
  [[no_unique_address]] BufferList buffers;
  std::uint8_t argument_count = 0;
  std::atomic<bool> pending{false};
  /// The program has given up the means to complete it, so only the library knows if it goes on.
  std::atomic<bool> abandoned{false};
  /// It has had its one error. Only damage is reported after that.
  std::atomic<bool> reported{false};
  /// A thread is completing it, or is changing a buffer's state while another might complete it.
  std::atomic<bool> is_busy{false};
};

struct DestroyOperation {

  template <typename Record> void operator()(Record *record) const {
    CHECK(std::ranges::none_of(record->buffers,
                               [](const Buffer &buffer) { return buffer.is_in_shard; }));
    const std::size_t size = record->block_size;
    std::destroy(record->buffers.begin(), record->buffers.end());
    std::destroy_at(record);
    memory::release(record, size);
  }
};

template <typename Record> using OperationPointer = std::unique_ptr<Record, DestroyOperation>;

template <typename Record>
OperationPointer<Record> make_operation(std::size_t argument_count, std::size_t most_buffers) {
  static_assert(sizeof(Record) + kMostKeptArguments * sizeof(Word) <= UINT8_MAX);
  const std::size_t head = sizeof(Record) + argument_count * sizeof(Word);
  const std::size_t size = head + most_buffers * sizeof(Buffer);
  auto *block = static_cast<std::byte *>(memory::allocate(size));
  auto *record = new (block) Record;
  record->block_size = size;
  record->argument_count = argument_count;
  record->buffers.start_at(block + head);
  return OperationPointer<Record>(record);
}

} // namespace reqsan::core
