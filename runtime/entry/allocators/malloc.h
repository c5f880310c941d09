#pragma once

namespace reqsan::entry {

/// Once, as the process starts. It says in a note what it cannot watch.
void watch_heap();

} // namespace reqsan::entry
