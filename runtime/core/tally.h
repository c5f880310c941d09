#pragma once

#include "common/support/range.h"

#include <atomic>
#include <cstdint>

namespace reqsan::core {

/// The counts of a process's summary.
struct Tally {
  alignas(kCacheLineSize) std::atomic<std::uint64_t> posted{0};
  /// This counts the operations that are pending now, except the buffer index's recent ones.
  std::atomic<std::int64_t> pending{0};
  /// Annotated operations are counted apart, since any thread may post them at any thread level.
  /// Each post reads this count, so it is off the cache line that each post writes.
  alignas(kCacheLineSize) std::atomic<std::uint64_t> annotated{0};
  /// This counts the posted operations that ReqSan could not follow from post to completion.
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
