#pragma once

#include "common/support/range.h"
#include "platform/unwind/stack.h"
#include "reqsan/abi.h"

#include <memory>

namespace reqsan::core {

/// A variable, a heap block, or a whole frame where its variables are not known.
struct Object {
  Range bytes;
  const abi::ObjectInfo *info = nullptr; // where the pass saw it
};

constexpr abi::ObjectInfo info_for(abi::ObjectKind kind) {
  abi::ObjectInfo info{};
  info.kind = kind;
  return info;
}

inline constexpr abi::ObjectInfo kHeapBlock = info_for(abi::ObjectKind::HeapBlock);
inline constexpr abi::ObjectInfo kHeapSpace = info_for(abi::ObjectKind::HeapSpace);
/// Only the first byte of a block whose size nobody tells.
inline constexpr abi::ObjectInfo kHeapStart = info_for(abi::ObjectKind::HeapSpace);
inline constexpr abi::ObjectInfo kMapping = info_for(abi::ObjectKind::Mapping);

/// The pass puts its descriptions into the module that it compiles. This copy outlives a module
/// that is unloaded. Null stays null.
const abi::ObjectInfo *lasting_copy_of(const abi::ObjectInfo *info);

enum class Cause : std::uint8_t {
  Return,
  BlockEnd,
  Exception,
  LongJump,
  ThreadExit,
  Free,
  Realloc,
  Unmap,
  FreeMem,
  FreeWindow,
  Unload,
};

/// How the runtime can learn that the memory of a heap object is in use again.
enum class Reuse : std::uint8_t {
  Unseen,
  ByAllocator, // its hooks see every allocation
  ByMapping,   // the pages go back to the kernel
};

// The first four are the pass's.
static_assert(static_cast<int>(Cause::Return) == static_cast<int>(abi::Death::Return) &&
              static_cast<int>(Cause::LongJump) == static_cast<int>(abi::Death::LongJump));

/// A bit of a witness's number: the user has asked that its function's variables go unchecked.
inline constexpr std::uint32_t kExcusedWitness = 2;

struct Death {
  Object object;
  Cause cause = Cause::Return;
  const Stack *stack = nullptr;
  /// Where the object is a whole frame: a return address in the function that it belongs to.
  Address frame_code = 0;
  /// Not 0 where the death is noticed only later. Then the bytes may have been lent anew, so only
  /// the buffers with this witness die.
  std::uint32_t witness = 0;
  /// Of a heap object: its memory goes back when the last copy of this is gone.
  std::shared_ptr<void> hold{};
  /// Then a callback may be freeing a buffer whose operation that very call is completing.
  bool is_inside_library_call = false;
  Reuse reuse = Reuse::Unseen;

  // judge_death sets these in the copy that a buffer keeps.
  bool is_on_own_stack = false;  // of the thread that it died on
  std::shared_ptr<void> watch{}; // from watch_for_reuse

  [[nodiscard]] bool is_on_heap() const { return cause >= Cause::Free; }
  /// Whether the bytes stay part of a stack, for other frames to use.
  [[nodiscard]] bool leaves_stack_bytes() const { return cause <= Cause::LongJump; }
};

} // namespace reqsan::core
