// Takes call stacks in a few nanoseconds a frame, through code with or without frame pointers.
#pragma once

#include "common/support/function_ref.h"
#include "platform/unwind/stack.h"
#include "platform/unwind/stack_walker.h"

#include <array>

namespace reqsan {

inline constexpr std::size_t kDeepestStack = 256;

/// Returns the stack from `innermost` outwards, which is never null. For a stack that has been seen
/// before, the function neither locks nor allocates.
const Stack *capture_stack(const MachineFrame &innermost);

/// Walks like capture_stack(), and calls `visit` for at most kDeepestStack frames.
void walk_stack(const MachineFrame &innermost, FunctionRef<void(const MachineFrame &)> visit);

/// `frame` is __builtin_frame_address(0) of the function whose callers are wanted.
inline const Stack *capture_stack_above(const void *frame) {
  return capture_stack(MachineFrame::above(frame));
}

/// A StackMemo keeps the latest stack and the places of its return addresses. If those are all
/// unchanged, so is the stack, and comparing them is quicker than a walk.
class StackMemo {
public:
  // `frame` is __builtin_frame_address(0) of a function whose callers are wanted.

  [[gnu::no_sanitize_address]] [[nodiscard]] bool still_holds(const void *frame) const {
    if (frame != frame_) return false;
    const ReturnSlot *slot = slots_.data();
    while (*slot->place == slot->return_address) ++slot;
    return slot->place == &kNoReturnAddress;
  }

  const Stack *take(const void *frame);

  /// Returns the stack that was taken last.
  [[nodiscard]] const Stack *stack() const { return stack_; }

private:
  static constexpr Address kNoReturnAddress = 1;

  /// A default slot never matches, and so marks the end of the list.
  struct ReturnSlot {
    const Address *place = &kNoReturnAddress;
    Address return_address = 0;
  };

  const void *frame_ = nullptr; // null if the stack was too deep, or is not the thread's own
  const Stack *stack_ = nullptr;
  std::array<ReturnSlot, 17> slots_{};
};

/// Drops the cached rules when code is unloaded, since other code may take its addresses.
void forget_frame_rules();

} // namespace reqsan
