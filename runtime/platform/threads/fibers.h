// User-level threads may yield inside an MPI call, and may be resumed by another thread. A thread's
// innermost call is then not always one of the running fiber's.
#pragma once

namespace reqsan {

/// Returns whether the entry point with this frame was really called from inside
/// LibraryCall::current(). If not, the thread counts as outside the library from now on.
bool confirm_current_call(const void *frame);

} // namespace reqsan
