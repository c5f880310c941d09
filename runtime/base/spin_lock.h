#pragma once

#include <atomic>

#include <sched.h>

namespace reqsan {

/// A lock for a few instructions' worth of work. No MPI call is made under one. A thread releases
/// its locks in the reverse order of taking them.
class SpinLock {
public:
  void lock() {
    // The fences keep the list true for a signal handler on this thread.
    const unsigned depth = held_.count++;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    held_.locks[depth % kMostListed] = this;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (!try_to_take()) [[unlikely]]
      wait_and_lock();
  }

  void unlock() {
    owner_.store(nullptr, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    held_.locks[(held_.count - 1) % kMostListed] = nullptr;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    --held_.count;
  }

  /// An event that may come from a signal handler is dropped while this holds, or it could
  /// deadlock.
  static bool any_held_by_this_thread() { return held_.count != 0; }

  /// For a signal handler that jumps out of the code that has taken them.
  static void release_all_of_this_thread() {
    for (SpinLock *&listed : held_.locks) {
      // The signal may have come while the thread was still waiting for it.
      if (listed != nullptr && listed->owner_.load(std::memory_order_relaxed) == &held_)
        listed->owner_.store(nullptr, std::memory_order_release);
      listed = nullptr;
    }
    std::atomic_signal_fence(std::memory_order_seq_cst);
    held_.count = 0;
  }

private:
  static constexpr unsigned kMostListed = 4; // only calls that no handler may leave nest deeper

  struct Held {
    unsigned count;
    SpinLock *locks[kMostListed];
  };

  bool try_to_take() {
    const Held *nobody = nullptr;
    return owner_.compare_exchange_strong(nobody, &held_, std::memory_order_acquire,
                                          std::memory_order_relaxed);
  }

  [[gnu::noinline, gnu::cold]] void wait_and_lock() {
    constexpr unsigned kSpinsBeforeYield = 64;
    for (unsigned spins = 0; owner_.load(std::memory_order_relaxed) != nullptr || !try_to_take();
         ++spins) {
      if (spins < kSpinsBeforeYield)
        __builtin_ia32_pause();
      else
        sched_yield();
    }
  }

  static inline constinit thread_local Held held_{};
  std::atomic<const Held *> owner_{nullptr};
};

} // namespace reqsan
