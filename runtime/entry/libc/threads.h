// Learns of threads as they start, and judges the death of their stacks when they end.
#pragma once

#include <atomic>

namespace reqsan::os {

inline constinit thread_local bool thread_is_adopted = false;

/// The C library calls malloc for this, so it is for known safe places: not for a death.
void adopt_this_thread();

/// For threads that started out of the runtime's sight.
inline void adopt_this_thread_once() {
  if (!thread_is_adopted) [[unlikely]]
    adopt_this_thread();
}

/// Run by each thread that ends, for a layer above that keeps something for each thread.
inline constinit std::atomic<void (*)()> thread_exit_hook{nullptr};

/// In the child of a fork.
void forget_other_threads();

/// Whether this thread was started inside an MPI call.
bool is_library_thread();

/// Whether a thread is running that the program started, besides the main one. A thread that was
/// started inside an MPI call is taken for the library's.
bool program_has_threads();

} // namespace reqsan::os
