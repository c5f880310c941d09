#pragma once

#include <atomic>
#include <cstdint>

namespace reqsan {

/// Never 0, and unlike a thread's id it costs no system call.
inline std::uint32_t thread_number() {
  static constinit std::atomic<std::uint32_t> latest{0};
  static constinit thread_local std::uint32_t own = 0;
  while (own == 0) [[unlikely]]
    own = latest.fetch_add(1, std::memory_order_relaxed) + 1;
  return own;
}

} // namespace reqsan
