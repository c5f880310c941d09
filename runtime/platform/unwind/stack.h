#pragma once

#include "common/support/range.h"

#include <atomic>

namespace reqsan {

/// A call stack, as its outermost frame. Equal stacks are one object, which is never freed.
struct Stack {
  Address return_address = 0;
  const Stack *callee = nullptr;
  /// This mask has a bit for each Kind that has been reported with this stack as its origin.
  mutable std::atomic<std::uint16_t> reported_kinds{0};
};

} // namespace reqsan
