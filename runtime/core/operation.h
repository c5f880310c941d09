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
};

/// All that a report says of how an operation came about.
struct Posting {
  const CallInfo *call = nullptr;
  const Stack *origin = nullptr;
  const Stack *creation = nullptr; // of a persistent operation, whose origin is its latest start
  std::array<Word, 10> arguments;  // the first ones; later ones are handles, of no use to a reader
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
  bool (*confirm_pending)(const Operation *);
};

/// One pointer argument of a call, and what the library does through it.
struct Lending {
  Footprint footprint;
  Object object; // that it points into; empty where unknown
  const char *argument = nullptr;
  bool writes = false;
};

enum class BufferState : std::uint8_t {
  Idle,     // of a persistent operation between its runs: it may die, if it is not started again
  Held,     // it must stay alive, but the program may use it
  InFlight, // it belongs to the library
};

struct Buffer : IntervalNode {
  Lending lending;
  Operation *operation = nullptr;
  // The index's lock guards the rest.
  std::unique_ptr<const Death> death; // once set, the buffer is out of the index for good
  BufferState state = BufferState::Idle;
  bool indexed = false;
  bool filtered = false;
};

struct Operation {
  Posting posting;
  std::span<Buffer> buffers;
  std::atomic<bool> pending{false};
  /// The program has given up the means to complete it, so only the library knows if it goes on.
  std::atomic<bool> abandoned{false};
  /// It has had its one error. Only damage is reported after that.
  std::atomic<bool> reported{false};
};

/// Makes a record, with its buffers in the same block. They take over the lendings.
template <typename Record> Record *make_operation(std::span<Lending> lendings) {
  auto *record = new (memory::allocate(sizeof(Record) + lendings.size() * sizeof(Buffer))) Record;
  record->buffers = {reinterpret_cast<Buffer *>(record + 1), lendings.size()};
  for (std::size_t i = 0; i < lendings.size(); ++i) {
    const Range hull = lendings[i].footprint.hull();
    new (&record->buffers[i]) Buffer{{hull}, std::move(lendings[i]), record, nullptr};
  }
  return record;
}

/// None of its buffers is in the index.
template <typename Record> void destroy_operation(Record *record) {
  const std::size_t size = sizeof(Record) + record->buffers.size_bytes();
  std::destroy(record->buffers.begin(), record->buffers.end());
  std::destroy_at(record);
  memory::release(record, size);
}

} // namespace reqsan::core
