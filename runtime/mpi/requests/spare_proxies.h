#pragma once

#include "base/atomics.h"

#include <array>
#include <cstddef>

namespace reqsan::mpi {

class Slot;

/// One thread's proxies that are not in use. They go to the other threads when it ends.
class SpareProxies {
public:
  SpareProxies() = default;
  SpareProxies(const SpareProxies &) = delete;
  SpareProxies &operator=(const SpareProxies &) = delete;
  ~SpareProxies() { shrink_to(0); }

  /// The result is null if the pool is used up or closed.
  [[gnu::always_inline]] Slot *pop() {
    if (count_ == 0 || is_stale()) [[unlikely]]
      if (!refill()) return nullptr;
    return proxies_[--count_];
  }

  [[gnu::always_inline]] void push(Slot &proxy) {
    if (count_ == proxies_.size() || is_stale()) [[unlikely]]
      shrink_to(kBatch);
    proxies_[count_++] = &proxy;
  }

  /// This changes when the pool closes or opens, and makes all spare proxies void.
  static inline constinit Relaxed<unsigned> pool_number;

private:
  static constexpr std::size_t kBatch = 64;

  [[nodiscard]] bool is_stale() const { return pool_number_ != pool_number; }
  bool refill();
  void shrink_to(std::size_t count);

  unsigned pool_number_ = pool_number;
  std::size_t count_ = 0;
  std::array<Slot *, 2 * kBatch> proxies_{};
};

} // namespace reqsan::mpi
