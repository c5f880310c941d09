// A handler needs a stack of its own when the thread's is exhausted.
#pragma once

#include "common/support/range.h"

namespace reqsan {

/// Unless this thread has one already, or the process may need the address space itself.
void give_signal_stack(Range thread_stack);

/// The thread is about to end.
void take_back_signal_stack();

/// For a handler that has moved to another stack. The kernel would take the signal stack for
/// unused, and run a further handler over this one's frames.
void disable_signal_stack();

} // namespace reqsan
