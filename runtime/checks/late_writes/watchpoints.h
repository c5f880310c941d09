#pragma once

#include "common/support/range.h"

#include <array>
#include <csignal>
#include <span>

namespace reqsan::late_writes {

/// Hardware watchpoints on this thread's writes to single bytes, which last as long as the object.
/// They miss writes by the kernel, another thread or a device. A thread has one set at a time.
class Watchpoints {
public:
  static constexpr std::size_t kMost = 4;

  Watchpoints() = default;
  Watchpoints(const Watchpoints &) = delete;
  Watchpoints &operator=(const Watchpoints &) = delete;
  ~Watchpoints() { stop(); }

  /// Returns false if no watchpoint is available.
  bool watch(Address byte);
  void stop();

  /// Returns the range from the first watched byte that was written to the last.
  [[nodiscard]] Range hits() const;

  /// Returns the stack of the first write to this byte, from the writing instruction up to ReqSan's
  /// own frames. The result is empty if the byte was not written, or not watched.
  [[nodiscard]] std::span<const Address> writer_of(Address byte) const;

private:
  struct Watchpoint {
    Address byte = 0;
    int descriptor = -1;
    std::size_t depth = 0;
    std::array<Address, 64> writer{};
  };

  static void handle_trap(int number, siginfo_t *info, void *context);

  std::array<Watchpoint, kMost> points_; // those from `count_` on are unused
  std::size_t count_ = 0;
};

/// Watchpoints cost system calls, and so a hundred times as much as a short MPI call. This budget
/// grants them to a burst of calls, and after that to one call in each millisecond.
class WatchpointBudget {
public:
  /// Returns whether this call may have watchpoints.
  bool spend();
  void refill() { calls_left_ = kLongestBurst; }

private:
  static constexpr std::int64_t kLongestBurst = 256;

  std::int64_t calls_left_ = kLongestBurst;
  std::int64_t credited_until_ms_ = 0;
};

} // namespace reqsan::late_writes
