// The frames of the running stack, for code that the pass has not seen.
#pragma once

#include "platform/unwind/stack_depot.h"

#include <optional>

namespace reqsan {

/// One activation of a function.
struct Activation {
  Range bytes;                // its return address is in the last eight
  Address return_address = 0; // to its caller
  Address code = 0;           // a return address in the function itself
  /// Of the places and return addresses of all that called it. These cannot change while it lives.
  std::uint64_t ancestry = 0;
  /// Of the outermost frame. Two stacks with one root are the same thread's, or the same fiber's.
  std::uint64_t root = 0;

  [[nodiscard]] Range return_slot() const { return {bytes.end - 8, bytes.end}; }
  [[nodiscard]] bool is_same_as(const Activation &other) const {
    return bytes.end == other.bytes.end && ancestry == other.ancestry;
  }
};

class LiveFrames {
public:
  /// Up to the start of the thread or fiber, or to a signal handler's.
  void take(const MachineFrame &innermost);

  [[nodiscard]] std::optional<Activation> holding(Address byte) const;

  /// False where that cannot be told, as of a frame on another fiber.
  [[nodiscard]] bool show_the_end_of(const Activation &activation) const;

private:
  struct Link {
    Address stack_pointer;
    Address return_address;
    std::uint64_t inner_sum; // of the hashes of the links before it
  };

  void add(const MachineFrame &frame);
  [[nodiscard]] std::uint64_t root() const { return sum_ - links_[count_ - 1].inner_sum; }

  std::array<Link, kDeepestStack> links_{};
  std::size_t count_ = 0;
  std::uint64_t sum_ = 0;
  bool has_ended_ = false;
};

/// Whether a frame from `innermost` outwards may hold this byte.
bool may_be_in_live_frame(Address byte, const MachineFrame &innermost);

} // namespace reqsan
