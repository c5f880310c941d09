#pragma once

#include "common/support/range.h"

namespace reqsan {

/// Runs `work(argument)` on a spare stack of 8 MB, if the process has room for one. The caller's
/// stack may be a small fiber's, or about to be overwritten. Unwinders and exceptions pass from one
/// stack to the other.
void run_on_side_stack(void (*work)(void *), void *argument);

template <typename Work> void run_on_side_stack(Work &work) {
  run_on_side_stack([](void *argument) { (*static_cast<Work *>(argument))(); }, &work);
}

/// Ends any work that these frames began on a side stack, when a jump is about to leave them.
void abandon_side_stacks_entered_in(Range frames);

} // namespace reqsan
