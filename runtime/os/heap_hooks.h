#pragma once

namespace reqsan::os {

/// Once, as the process starts. False if the allocator cannot tell the size of a block, and so
/// frees go unchecked.
bool start_watching_heap();

} // namespace reqsan::os
