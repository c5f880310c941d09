#pragma once

namespace reqsan::incidents {

/// With hang_timeout, starts the thread that looks for hangs, unless it is running. The caller must
/// be inside an MPI call, so that the thread is not taken for the program's.
void start_watchdog();

/// Tells the watchdog that MPI has ended. Its thread ends a moment later.
void stop_watchdog();

} // namespace reqsan::incidents
