// Keeps each thread's clear range, which the inline check compares with, below its lent bytes.
#pragma once

#include "core/operation.h"
#include "reqsan/abi.h"

namespace reqsan::core {

/// Makes the calling thread's stack known. Until then, all its objects take the slow path.
void adopt_stack(Range stack, abi::ClearRange &clear_range);
void forget_stack();

/// The calling thread's stack; empty if it is not known. A signal handler may call it.
Range own_stack();

/// Shrinks the clear range of each stack that the buffer is on. It is in the index already.
void exclude_from_clear_ranges(const Buffer &buffer);

/// Completing an operation leaves the clear range as it is, since the next post is often at the
/// same place. Each needless trip to the runtime calls this, and now and then it widens the range.
void note_needless_check();

} // namespace reqsan::core
