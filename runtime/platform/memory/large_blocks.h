// The large blocks of glibc's heap. They lie outside the main heap, and knowing them spares each
// send from one the system calls that would show it to be readable. Any thread may call these.
#pragma once

#include "common/support/range.h"

namespace reqsan {

/// From this size on, glibc gives a block a mapping of its own by default.
inline constexpr std::size_t kLargeBlockSize = 128 << 10;

/// The block is left out if the table of known blocks is full.
void note_large_block(Range block);

/// This function is called before a block is released. The block need not be known.
void forget_large_block(Address begin);

bool lies_in_large_block(Range bytes);

} // namespace reqsan
