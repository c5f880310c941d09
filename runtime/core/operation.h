// The records of pending operations. The layer that posts an operation owns its record, and may
// derive from it. Other threads reach it only through the buffer index, under the index's locks.
#pragma once

#include "core/footprint.h"
#include "core/interval_tree.h"
#include "core/object.h"
#include "support/memory.h"

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace reqsan::core {

struct Library;
struct Operation;

/// An argument of a call, whatever its type.
using Word = std::intptr_t;

struct CallInfo {
  const char *name;
  const Library *library;
  const char *how_to_complete = "complete the request";
  bool is_blocking_send = false;
  bool is_receive = false;
  /// Its origins are taken inside the function, and not at its call.
  bool is_under_contract = false;
};

/// All that a report says of how an operation came about.
struct Posting {
  const CallInfo *call = nullptr;
  const Stack *origin = nullptr;
  const Stack *creation = nullptr; // of a persistent operation, whose origin is its latest start
  std::array<Word, 11> arguments;  // the first ones; later ones are of no use to a reader
  std::uint64_t call_number = 0;   // among its thread's calls; a repeat may keep an earlier one
};

struct Argument {
  const char *name;
  std::string value;
  Address pointer = 0; // so that a report can name what it points into
};

/// What core/ and report/ ask of the layer that posts.
struct Library {
  const char *name;
  std::vector<Argument> (*describe)(const Posting &);
  /// Whether an abandoned operation is certainly still going on. It may wait a little, and may
  /// complete it. The record may be gone already, so the pointer is only compared.
  bool (*confirm_pending)(const Operation *) = nullptr;
  /// The runtime stands around its calls. So it can see late writes, but learns of a completion
  /// only when the call returns. Other libraries say themselves what they do, and at once.
  bool is_intercepted = true;
};

/// One pointer argument of a call, and what the library does through it.
struct Lending {
  Footprint footprint;
  Object object; // that it points into; empty where unknown
  const char *argument = nullptr;
  bool writes = false;
  /// Its displacements are in bytes, and are not known to stay in one object: they may join
  /// several.
  bool may_join_objects = false;
  /// Where its object is not known: a number for the frame that holds it, or 0.
  std::uint32_t witness = 0;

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
enum Use : std::uint8_t { kReading = 1, kWriting = 2, kResting = 4, kAnyUse = 7 };

struct Buffer : IntervalNode {
  Buffer(Operation &operation, Footprint footprint, const char *argument, bool writes)
      : lending{std::move(footprint), {}, argument, writes}, operation(&operation) {
    hull = lending.footprint.hull();
  }

  /// For a buffer that is out of the index, and has only ever been contiguous.
  void reuse_for(Range bytes, const char *argument, bool writes) {
    hull = bytes;
    lending.footprint.move_run_to(bytes);
    lending.argument = argument;
    lending.writes = writes;
  }

  [[nodiscard]] unsigned use() const {
    if (state != BufferState::InFlight) return kResting;
    return lending.writes ? kWriting : kReading;
  }

  Lending lending;
  Operation *operation;
  std::uint64_t checksum = 0;
  ChecksumKind checksum_kind = ChecksumKind::None;
  // The index's locks guard the rest.
  std::unique_ptr<Death> death; // once set, the buffer is out of the index for good
  BufferState state = BufferState::Idle;

  bool is_in_shard = false;
  bool is_on_stack = false;
  bool is_in_filter = false;
  bool is_in_access_filter = false;
};

struct Operation {
  /// There is room for it, and the footprint is not empty.
  Buffer &add_buffer(Footprint footprint, const char *argument, bool writes) {
    buffers = {buffers.data(), buffers.size() + 1};
    return *std::construct_at(&buffers.back(), *this, std::move(footprint), argument, writes);
  }

  Posting posting;
  std::span<Buffer> buffers;
  Word handle = 0; // what the library knows it by, if anything
  std::uint32_t block_size = 0;
  std::atomic<bool> pending{false};
  /// The program has given up the means to complete it, so only the library knows if it goes on.
  std::atomic<bool> abandoned{false};
  /// It has had its one error. Only damage is reported after that.
  std::atomic<bool> reported{false};
};

struct DestroyOperation {
  /// None of its buffers is in the index.
  template <typename Record> void operator()(Record *record) const {
    const std::size_t size = record->block_size;
    std::destroy(record->buffers.begin(), record->buffers.end());
    std::destroy_at(record);
    memory::release(record, size);
  }
};

template <typename Record> using OperationPointer = std::unique_ptr<Record, DestroyOperation>;

/// Makes a record, with room for its buffers in the same block.
template <typename Record> OperationPointer<Record> make_operation(std::size_t most_buffers) {
  const std::size_t size = sizeof(Record) + most_buffers * sizeof(Buffer);
  auto *record = new (memory::allocate(size)) Record;
  record->block_size = size;
  record->buffers = {reinterpret_cast<Buffer *>(record + 1), 0};
  return OperationPointer<Record>(record);
}

} // namespace reqsan::core
