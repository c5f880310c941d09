// What follows an error. The caller of these functions must hold the ReportLock.
#pragma once

#include <string>

namespace reqsan::report {

/// Does what on_error says, or stops in an attached debugger. The function needs little stack, so
/// that it can run right below the program's frames.
void offer_to_debugger();

/// Waits for a debugger if on_error=wait is set.
void wait_if_asked();

/// From now on the process is ending, and whatever else goes wrong is not reported.
void begin_halting();
bool is_halting();

// The following functions need no lock.

/// Says why, and ends the process with exit code 1.
[[noreturn]] void refuse_to_run(const std::string &cause);

[[noreturn]] void end_job();

/// Makes exit_after_errors() end the other ranks too, since they would be left waiting.
void take_job_along_at_exit();

/// Ends a process that has had errors, and has now run to its end.
[[noreturn]] void exit_after_errors();

} // namespace reqsan::report
