#pragma once

namespace reqsan::os {

/// Once, as the process starts.
void find_host_memory();

} // namespace reqsan::os
