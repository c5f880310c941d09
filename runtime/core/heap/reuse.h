// Notices that the allocator hands out a freed block's memory again. Libraries cache persistent
// requests by address, and may start one whenever its address is valid. Any thread may call these.
#pragma once

#include "common/support/range.h"

#include <atomic>
#include <memory>
#include <optional>

namespace reqsan::core {

struct Allocation {
  Range bytes;
  bool is_inside_library_call = false;
};

/// Keeps track of the block that holds this byte, until the last copy of the result is gone. The
/// byte's present block is about to be released.
std::shared_ptr<void> watch_for_reuse(Address byte);

/// Returns the live block that holds this watched byte, if there is one.
std::optional<Allocation> allocation_at(Address byte);

namespace detail {
inline constinit std::atomic<std::size_t> watched_bytes{0};
bool may_be_watched(Range block);
} // namespace detail

/// The result is false only if the block holds no watched byte. The function takes no lock.
inline bool may_hold_watched_byte(Range block) {
  return detail::watched_bytes.load(std::memory_order_acquire) != 0 &&
         detail::may_be_watched(block);
}

void note_allocation(const Allocation &allocation);
void note_release(Address block);

} // namespace reqsan::core
