// Takes call stacks in a few nanoseconds a frame, through code with or without frame pointers.
#pragma once

#include "common/support/function_ref.h"
#include "platform/unwind/stack.h"
#include "platform/unwind/stack_walker.h"

#include <array>

namespace reqsan {

inline constexpr std::size_t kDeepestStack = 256;

/// The stack from `innermost` outwards; never null. For a stack that it has seen, it neither locks
/// nor allocates.
const Stack *capture_stack(const MachineFrame &innermost);

/// The same walk, which calls `visit` for at most kDeepestStack frames.
void walk_stack(const MachineFrame &innermost, FunctionRef<void(const MachineFrame &)> visit);

/// `frame` is __builtin_frame_address(0) of the function whose callers are wanted.
inline const Stack *capture_stack_above(const void *frame) {
  return capture_stack(MachineFrame::above(frame));
}

/// The stack that was taken last, with where its return addresses were. If they are all still
/// there, so is the stack, and that is quicker to find out than to walk it.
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

  /// The one that was taken last.
  [[nodiscard]] const Stack *stack() const { return stack_; }

private:
  static constexpr Address kNoReturnAddress = 1;

  /// By default it fails, and so marks the end.
  struct ReturnSlot {
    const Address *place = &kNoReturnAddress;
    Address return_address = 0;
  };

  const void *frame_ = nullptr; // null if the stack was too deep, or is not the thread's own
  const Stack *stack_ = nullptr;
  std::array<ReturnSlot, 17> slots_{};
};

/// For when code is unloaded, and other code may come to have its addresses.
void forget_frame_rules();

} // namespace reqsan
