// A handler needs a stack of its own when the thread's is exhausted.
#pragma once

#include "common/support/range.h"

namespace reqsan {

/// Gives this thread a signal stack, unless it has one or the process may need the address space.
void give_signal_stack(Range thread_stack);

/// A thread calls this function when it is about to end.
void take_back_signal_stack();

/// A handler calls this function after it has moved to another stack. Otherwise the kernel would
/// take the signal stack for unused, and run a further handler over the first one's frames.
void disable_signal_stack();

} // namespace reqsan
