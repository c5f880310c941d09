// Learns of threads as they start, and judges the death of their stacks when they end.
#pragma once

#include "base/thread_state.h"

namespace reqsan::entry {

/// Adopting a thread calls malloc, so it is done only in safe places, and never at a death.
void adopt_this_thread();

/// Adopts a thread whose start the runtime did not see.
inline void adopt_this_thread_once() {
  if (!this_thread.is_adopted) [[unlikely]]
    adopt_this_thread();
}

/// The child of a fork calls this function, since only the forking thread lives on in it.
void forget_other_threads();

} // namespace reqsan::entry
