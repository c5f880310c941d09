// The blocks whose exact sizes are known: all with heap_bounds=1, and those of MPI_Alloc_mem.
// Any thread may call these.
#pragma once

#include "core/object.h"

namespace reqsan::core {

void add_heap_block(Range block);

/// Forgets and returns the block that starts here. The result is empty if no known block does.
Range take_heap_block(Address begin);

/// The result is empty if the byte is in no known block.
Object heap_block_at(Address byte);

} // namespace reqsan::core
