// Handing the process to a debugger, live or as a core file. A signal handler may call these, and
// they need little stack.
#pragma once

namespace reqsan {

/// Lets the user's own debuggers attach where Yama would admit only the process's ancestors.
void admit_debuggers();

void wait_for_debugger();

/// Stops in the debugger, if there is one.
void break_into_debugger();

/// Lifts a soft limit of 0 on core files, which is the default on most systems.
void allow_core_dump();

} // namespace reqsan
