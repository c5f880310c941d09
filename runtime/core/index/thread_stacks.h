// Keeps each thread's clear range, which the inline check compares with, below its buffers.
#pragma once

#include "base/thread_state.h"
#include "core/operation.h"
#include "reqsan/abi.h"

namespace reqsan::core {

/// Makes the calling thread's stack known. Until then, all its objects take the slow path.
void adopt_stack(Range stack);
void forget_stack();
/// This forgets the stack without a lock, since in the child of a fork any may be taken for good.
void disown_stack_after_fork();

/// Tells whether the byte is on the stack of a thread that is running.
bool is_on_known_stack(Address byte);

/// Shrinks the clear range of each stack that the buffer is on. The buffer must be in the index.
/// The result tells whether one of those stacks is another thread's.
bool exclude_from_clear_ranges(const Buffer &buffer);

inline bool is_in_own_clear_range(Address byte) {
  return byte - __reqsan_clear_range.begin <
         std::atomic_ref(__reqsan_clear_range.size).load(std::memory_order_relaxed);
}

void widen_own_clear_range();

/// Completing an operation leaves the clear range as it is, since the next post is often at the
/// same place. Each needless trip to the runtime calls this, and now and then it widens the range.
inline void note_needless_check() {
  if (++this_thread.needless_checks == 0) [[unlikely]]
    widen_own_clear_range();
}

} // namespace reqsan::core
