#pragma once

#include "support/range.h"

#include <atomic>

namespace reqsan::core {

/// The counts of a process's summary.
struct alignas(kCacheLineSize) Tally {
  std::atomic<std::uint64_t> posted{0};
  std::atomic<std::uint64_t> completed{0};
  /// Those of the posted that ReqSan could not follow from post to completion.
  std::atomic<std::uint64_t> unchecked{0};

  /// Exact about what this thread can know; other threads' latest posts may not show yet.
  [[nodiscard]] bool any_pending() const {
    const std::uint64_t ended = completed.load(std::memory_order_acquire);
    return posted.load(std::memory_order_relaxed) != ended;
  }
};

inline constinit Tally tally;

} // namespace reqsan::core
