// Learns of threads as they start, and judges the death of their stacks when they end.
#pragma once

#include "base/thread_state.h"

namespace reqsan::entry {

/// The C library calls malloc for this, so it is for known safe places: not for a death.
void adopt_this_thread();

/// For threads that started out of the runtime's sight.
inline void adopt_this_thread_once() {
  if (!this_thread.is_adopted) [[unlikely]]
    adopt_this_thread();
}

/// In the child of a fork.
void forget_other_threads();

} // namespace reqsan::entry
