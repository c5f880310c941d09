#pragma once

#include <atomic>

namespace reqsan {

/// It writes only if the value is higher.
template <typename Number> void raise_to(std::atomic<Number> &highest, Number value) {
  Number seen = highest.load(std::memory_order_relaxed);
  while (seen < value && !highest.compare_exchange_weak(seen, value)) continue;
}

} // namespace reqsan
