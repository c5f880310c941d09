#pragma once

#include <atomic>
#include <cstdint>

namespace reqsan::core {

/// The counts of a process's summary. Those that each operation changes are in the threads'
/// indexes.
struct Tally {
  /// Annotated operations are counted apart, since their count also puts them in order.
  std::atomic<std::uint64_t> annotated{0};
  /// This counts the posted operations that ReqSan could not follow from post to completion.
  std::atomic<std::uint64_t> unchecked{0};

  /// A signal handler may call this.
  [[nodiscard]] std::uint64_t all_posted() const;

  void count_unchecked() { unchecked.fetch_add(1, std::memory_order_relaxed); }
};

inline constinit Tally tally;

} // namespace reqsan::core
