#pragma once

#include "common/support/range.h"

#include <array>
#include <span>

namespace reqsan::late_writes {

/// Hardware watchpoints on this thread's writes to single bytes, for as long as this lives. They do
/// not see what the kernel, another thread or a device writes. A thread has one set at a time.
class Watchpoints {
public:
  static constexpr std::size_t kMost = 4;

  Watchpoints() = default;
  Watchpoints(const Watchpoints &) = delete;
  Watchpoints &operator=(const Watchpoints &) = delete;
  ~Watchpoints() { stop(); }

  /// Does nothing if there is none to be had.
  void watch(Address byte);
  void stop();

  /// The return addresses at the first write to this byte, from the writing instruction up to
  /// ReqSan's own frames. Empty if there was none, or it was not watched.
  [[nodiscard]] std::span<const Address> writer_of(Address byte) const;

private:
  struct Watchpoint {
    Address byte = 0;
    int descriptor = -1;
    std::size_t depth = 0;
    std::array<Address, 64> writer{};
  };

  friend struct TrapHandler;

  std::array<Watchpoint, kMost> points_;
  std::size_t count_ = 0;
};

} // namespace reqsan::late_writes
