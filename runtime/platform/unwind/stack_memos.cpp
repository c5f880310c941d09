#include "platform/unwind/stack_memos.h"

#include "base/thread_state.h"
#include "platform/unwind/stack_depot.h"

#include <algorithm>
#include <span>

namespace reqsan {

Address StackMemo::difference_to(const void *frame) const { return frame_ == frame ? digest() : 1; }

void StackMemo::take(const void *frame) {
  std::array<Address, kDeepestStack> room; // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t depth = 0;
  stack_ = walk_stack(MachineFrame::above(frame), [&](const MachineFrame &caller) {
    room[depth++] = caller.stack_pointer - 8;
  });
  const std::span places(room.data(), depth);
  std::size_t next = 1;
  const auto fill = [&](auto &part) {
    for (Address &place : part) place = places[next < places.size() ? next++ : 0];
  };
  fill(inner_);
  outer_.clear();
  while (next < places.size()) fill(outer_.emplace_back());
  // Another stack may be unmapped before the memo is compared again.
  const bool is_comparable = has_crc32c() && std::ranges::all_of(places, [](Address place) {
                               return this_thread.stack.contains(place);
                             });
  is_deep_ = !outer_.empty();
  frame_ = is_comparable ? frame : nullptr;
  digest_ = is_comparable ? digest() : 0;
}

} // namespace reqsan
