// To catch uses after return, ASan keeps a function's variables in a fake frame, off the stack.
// Whoever judges whole frames must judge these along with them.
#pragma once

#include "common/support/range.h"

#include <vector>

namespace reqsan::frames {

struct FakeFrame {
  Range bytes;
  Address function; // its start
  Address depth;    // on the real stack, a little below the function's own frame

  /// Whether it may go with this real frame, to which `code` returns. In a recursion, it may also
  /// go with a neighbour.
  [[nodiscard]] bool goes_with(Range frame, Address code) const;
};

/// Those of this thread in which a buffer starts. None without ASan.
std::vector<FakeFrame> fake_frames_with_buffers();

} // namespace reqsan::frames
