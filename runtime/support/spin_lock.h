#pragma once

#include <atomic>

#include <sched.h>

namespace reqsan {

/// A lock for a few instructions' worth of work. No MPI call is made under one.
class SpinLock {
public:
  void lock() {
    ++held_by_this_thread_;
    if (locked_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      wait_and_lock();
  }

  void unlock() {
    locked_.store(false, std::memory_order_release);
    --held_by_this_thread_;
  }

  /// An event that may come from a signal handler is dropped while this holds, or it could
  /// deadlock.
  static bool any_held_by_this_thread() { return held_by_this_thread_ != 0; }

private:
  [[gnu::noinline, gnu::cold]] void wait_and_lock() {
    constexpr unsigned kSpinsBeforeYield = 64;
    for (unsigned spins = 0; locked_.load(std::memory_order_relaxed) ||
                             locked_.exchange(true, std::memory_order_acquire);
         ++spins) {
      if (spins < kSpinsBeforeYield)
        __builtin_ia32_pause();
      else
        sched_yield();
    }
  }

  static inline constinit thread_local unsigned held_by_this_thread_ = 0;
  std::atomic<bool> locked_{false};
};

} // namespace reqsan
