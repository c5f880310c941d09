// To catch uses after return, ASan keeps a function's variables in a fake frame, off the stack. A
// check that judges whole frames must judge their fake frames too.
#pragma once

#include "common/support/range.h"

#include <vector>

namespace reqsan::frames {

struct FakeFrame {
  Range bytes;
  Address function; // the function's first instruction
  Address depth;    // on the real stack, a little below the function's own frame

  /// Tells whether this fake frame may belong to the real frame to which `code` returns. In a
  /// recursion, a neighbouring frame may match too.
  [[nodiscard]] bool goes_with(Range frame, Address code) const;
};

/// Returns this thread's fake frames in which a buffer starts. There are none without ASan.
std::vector<FakeFrame> fake_frames_with_buffers();

} // namespace reqsan::frames
