// When the compiler's stack protector fires, names the operation that covers its canary.
#pragma once

#include "core/operation.h"
#include "platform/unwind/live_frames.h"

namespace reqsan::frames {

/// Remembers that the library may write to `buffer`, which starts in this thread's frame `owner`.
void remember_receive_into(const Activation &owner, const core::Buffer &buffer);

/// The stack protector has fired in this frame. Raises a finding if a receive covers the canary.
void explain_changed_canary(const MachineFrame &frame);

/// Tells whether these few bytes, which are on the stack, overlap a word with the canary's value.
bool holds_canary_value(Range bytes);

} // namespace reqsan::frames
