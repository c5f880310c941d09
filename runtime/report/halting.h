// What follows an error. These are for the thread whose turn it is.
#pragma once

namespace reqsan::report {

/// Does what on_error says, or stops in a debugger that is there. It needs little
/// stack, so that it can run right below the program's frames.
void offer_to_debugger();

/// The part of that which on_error=wait asks for.
void wait_if_asked();

/// From now on the process is ending, and whatever else goes wrong is not reported.
void begin_halting();
bool is_halting();

} // namespace reqsan::report
