// What core/ knows of the calls that post operations, and of the libraries that have them.
#pragma once

#include "common/calls/call_spec.h"
#include "platform/unwind/stack.h"

#include <array>
#include <cstdint>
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
  /// The call's origins are taken inside the function under contract, and not at its call site.
  bool is_under_contract = false;
  const mpi::CallSpec *row = nullptr; // null for an annotation
};

struct Provenance {
  const CallInfo *call = nullptr;
  const Stack *origin = nullptr;
  const Stack *creation = nullptr; // of a persistent operation, whose origin is its latest start
  std::uint32_t call_number = 0;   // among its thread's calls

  [[nodiscard]] bool is_persistent() const { return creation != nullptr; }
};

/// Only this many arguments are kept, since later ones are of no use to a report's reader.
inline constexpr std::size_t kMostKeptArguments = 11;

/// All that a report says of how an operation came about.
struct Posting : Provenance {
  std::array<Word, kMostKeptArguments> arguments{};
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
  /// Returns whether an abandoned operation is certainly still going on. The function may wait a
  /// little, and may complete it. The record may be gone already, so the pointer is only compared.
  bool (*confirm_pending)(const Operation *) = nullptr;
  /// The runtime wraps this library's calls, so it can see late writes, but learns of a completion
  /// only when the call returns. Other libraries announce what they do themselves, and at once.
  bool is_intercepted = true;
};

} // namespace reqsan::core
