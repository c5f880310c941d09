#pragma once

namespace reqsan::entry {

/// Starts to watch the heap, once, as the process starts. A note tells what cannot be watched.
void watch_heap();

} // namespace reqsan::entry
