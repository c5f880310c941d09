// Takes call stacks in a few nanoseconds a frame, through code with or without frame pointers.
#pragma once

#include "core/stack.h"
#include "os/stack_walker.h"

namespace reqsan::os {

inline constexpr std::size_t kDeepestStack = 256;

/// The stack from `innermost` outwards; never null. It takes no lock, and allocates only for a
/// stack that it has not seen.
const core::Stack *capture_stack(const Frame &innermost);

/// For when code is unloaded, and other code may come to have its addresses.
void forget_frame_rules();

} // namespace reqsan::os
