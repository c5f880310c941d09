// What follows an error. These are for the thread that holds the ReportLock.
#pragma once

#include <string>

namespace reqsan::report {

/// Does what on_error says, or stops in a debugger that is there. It needs little
/// stack, so that it can run right below the program's frames.
void offer_to_debugger();

/// The part of that which on_error=wait asks for.
void wait_if_asked();

/// From now on the process is ending, and whatever else goes wrong is not reported.
void begin_halting();
bool is_halting();

// These need no lock.

/// Says why, and ends the process with exit code 1.
[[noreturn]] void refuse_to_run(const std::string &cause);

/// Flushes standard output, unless another thread is using it.
void flush_stdout();

[[noreturn]] void end_job();

/// The other ranks will be left waiting, so exit_after_errors() is to end them too.
void take_job_along_at_exit();

/// For a process that has had errors, and has now run to its end.
[[noreturn]] void exit_after_errors();

} // namespace reqsan::report
