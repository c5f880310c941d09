#include "base/biased_lock.h"

#include "common/support/keep_errno.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace reqsan {
namespace {

// Taking the bias away costs about as much as some hundred turns without it.
constexpr std::uint16_t kTurnsUntilBias = 2048;

constinit std::atomic<bool> may_bias{false};

/// Returns when every running thread of the process has passed a full fence.
void fence_all_threads() {
  const KeepErrno keep_errno;
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0) return;
  // The program has forbidden the call since its start. No store stays buffered for this long.
  may_bias = false;
  usleep(10'000);
}

} // namespace

void enable_biased_locks() {
  may_bias = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

void BiasedLock::lock_without_bias(LockRank rank) {
  shared_.lock();
  LockToken *const token = this_thread.held.token;
  if (LockToken *owner = biased_to_; owner != nullptr && owner != token) {
    biased_to_ = nullptr;
    fence_all_threads();
    // The owner may be in another lock of this rank, but there it waits for none that is held here.
    while (place_in(*owner, rank).load(std::memory_order_acquire)) sched_yield();
  }
  if (latest_ != nullptr && latest_ != token) turns_until_bias_ = kTurnsUntilBias;
  if (token == nullptr) return;
  latest_ = token;
  if (turns_until_bias_ != 0)
    --turns_until_bias_;
  else if (may_bias.load(std::memory_order_relaxed))
    biased_to_ = token;
}

void BiasedLock::unlock_without_bias() { shared_.unlock(); }

} // namespace reqsan
