#pragma once

#include <atomic>

namespace reqsan {

/// Stores `value` only if it is higher than the present value of `highest`.
template <typename Number> void raise_to(std::atomic<Number> &highest, Number value) {
  Number seen = highest.load(std::memory_order_relaxed);
  while (seen < value && !highest.compare_exchange_weak(seen, value)) continue;
}

} // namespace reqsan
