// A lock that costs one thread a few plain loads and stores. Any other thread must first take that
// bias away with a system call. A thread gets the bias after a while without rivals.
#pragma once

#include "base/atomics.h"
#include "base/spin_lock.h"

namespace reqsan {

/// Runs once, as the process starts. Without it, or on a kernel without membarrier(), no lock is
/// ever biased, and each works as a SpinLock.
void enable_biased_locks();

class BiasedLock {
public:
  explicit constexpr BiasedLock(LockRank rank) noexcept : shared_(rank) {}

  /// Holds a lock of this rank.
  template <LockRank kRank> class Guard {
  public:
    [[gnu::always_inline]] explicit Guard(BiasedLock &lock) : lock_(lock) {
      LockToken *token = this_thread.held.token;
      if (token != nullptr && lock.try_by_bias<kRank>(*token)) [[likely]]
        token_ = token;
      else
        lock.lock_without_bias(kRank);
    }
    Guard(const Guard &) = delete;
    Guard &operator=(const Guard &) = delete;
    [[gnu::always_inline]] ~Guard() {
      if (token_ != nullptr) [[likely]]
        leave<kRank>(*token_);
      else
        lock_.unlock_without_bias();
    }

  private:
    BiasedLock &lock_;
    LockToken *token_ = nullptr;
  };

  /// Takes the lock only if it is biased to the calling thread, whose token this is.
  template <LockRank kRank>
  [[gnu::always_inline]] [[nodiscard]] bool try_by_bias(LockToken &token) {
    CHECK(&token == this_thread.held.token && SpinLock::may_be_taken(kRank));
    place_in(token, kRank).store(true, std::memory_order_relaxed);
    // A rival's system call makes a full fence of this one.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (biased_to_ == &token) [[likely]]
      return true;
    leave<kRank>(token);
    return false;
  }

  template <LockRank kRank> [[gnu::always_inline]] static void leave(LockToken &token) {
    place_in(token, kRank).store(false, std::memory_order_release);
  }

private:
  static std::atomic<bool> &place_in(LockToken &token, LockRank rank) {
    CHECK(rank == LockRank::BufferIndex || rank == LockRank::Epochs);
    return rank == LockRank::BufferIndex ? token.holds_index : token.holds_epochs;
  }

  void lock_without_bias(LockRank rank);
  void unlock_without_bias();

  // These fields change only under `shared_`.
  Relaxed<LockToken *> biased_to_;
  const LockToken *latest_ = nullptr;
  std::uint16_t turns_until_bias_ = 0;
  SpinLock shared_;
};

} // namespace reqsan
