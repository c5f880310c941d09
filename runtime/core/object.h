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
  // The pass encodes these four.
  Return = static_cast<int>(abi::Death::Return),
  BlockEnd = static_cast<int>(abi::Death::BlockEnd),
  Exception = static_cast<int>(abi::Death::Exception),
  LongJump = static_cast<int>(abi::Death::LongJump),
  ThreadExit = 4,
  Free = 5,
  Realloc = 6,
  Unmap = 7,
  FreeMem = 8,
  FreeWindow = 9,
  Unload = 10,
};

struct CauseTraits {
  bool is_on_heap = false;
  bool leaves_stack_bytes = false; // they stay part of a stack, for other frames to use
  bool is_seen_by_pass = false;    // instrumented code tells of it, one object at a time
  bool takes_pages = false; // also from the middle of a buffer, and others may take their place
};

constexpr CauseTraits traits_of(Cause cause) {
  switch (cause) {
  case Cause::Return:
  case Cause::BlockEnd:
  case Cause::Exception:
    return {.leaves_stack_bytes = true, .is_seen_by_pass = true};
  case Cause::LongJump:
    return {.leaves_stack_bytes = true};
  case Cause::Free:
  case Cause::Realloc:
  case Cause::FreeMem:
  case Cause::FreeWindow:
    return {.is_on_heap = true};
  case Cause::Unmap:
  case Cause::Unload:
    return {.is_on_heap = true, .takes_pages = true};
  case Cause::ThreadExit:
    break;
  }
  return {};
}

/// How the runtime can learn that the memory of a heap object is in use again.
enum class Reuse : std::uint8_t {
  Unseen,
  ByAllocator, // its hooks see every allocation
  ByMapping,   // the pages go back to the kernel
};

/// A bit of a frame record's number: the user has asked that its function's variables go unchecked.
inline constexpr std::uint32_t kIgnoredFrame = 2;

struct Death {
  Object object;
  Cause cause = Cause::Return;
  const Stack *stack = nullptr;
  /// Where the object is a whole frame: a return address in the function that it belongs to.
  Address frame_code = 0;
  /// Not 0 where the death is noticed only later. Then the bytes may have been lent anew, so only
  /// the buffers with this frame record die.
  std::uint32_t frame_record = 0;
  /// Of a heap object: its memory goes back when the last copy of this is gone.
  std::shared_ptr<void> hold{};
  /// Then a callback may be freeing a buffer whose operation that very call is completing.
  bool is_inside_library_call = false;
  Reuse reuse = Reuse::Unseen;

  // judge_death sets these in the copy that a buffer keeps.
  bool is_on_own_stack = false;  // of the thread that it died on
  std::shared_ptr<void> watch{}; // from watch_for_reuse

  [[nodiscard]] bool is_on_heap() const { return traits_of(cause).is_on_heap; }

  [[nodiscard]] bool leaves_stack_bytes() const { return traits_of(cause).leaves_stack_bytes; }
  [[nodiscard]] bool takes_pages() const { return traits_of(cause).takes_pages; }
};

} // namespace reqsan::core
