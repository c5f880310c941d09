#pragma once

#include "common/support/range.h"

#include <atomic>
#include <cstdint>

namespace reqsan::core {

/// The counts of a process's summary.
struct Tally {
  alignas(kCacheLineSize) std::atomic<std::uint64_t> posted{0};
  /// Those that are pending now, but for the buffer index's recent ones.
  std::atomic<std::int64_t> pending{0};
  /// Apart from the posted, since they may come from any thread at any thread level. Each post
  /// reads this, so it is off the cache line that each post writes.
  alignas(kCacheLineSize) std::atomic<std::uint64_t> annotated{0};
  /// Those of the posted that ReqSan could not follow from post to completion.
  std::atomic<std::uint64_t> unchecked{0};

  [[nodiscard]] std::uint64_t all_posted() const { return posted + annotated; }

  void count_post() { posted.fetch_add(1, std::memory_order_relaxed); }
  void count_unchecked() { unchecked.fetch_add(1, std::memory_order_relaxed); }

  /// The fast lane uses this, since it has one thread at a time.
  void count_serial_post() {
    posted.store(posted.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
};

inline constinit Tally tally;

} // namespace reqsan::core
