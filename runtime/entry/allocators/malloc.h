#pragma once

namespace reqsan::os {

/// Once, as the process starts. It says in a note what it cannot watch.
void watch_heap();

} // namespace reqsan::os
