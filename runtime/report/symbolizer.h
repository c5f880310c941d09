// Turns addresses into source locations. One thread at a time may call these functions.
#pragma once

#include "common/reports/report.h"
#include "platform/unwind/stack.h"

#include <span>

namespace reqsan::report {

/// Leaves out ReqSan's own frames, a Fortran binding's innermost ones, and the C library's below
/// main. A null stack gives an empty trace.
Trace symbolize(const Stack *stack);

/// The addresses run from the innermost outwards. ReqSan's own frames are left out.
Trace symbolize(std::span<const Address> return_addresses);

/// Works like symbolize(), but also leaves out the C library's frames below main.
Trace symbolize_whole(std::span<const Address> return_addresses);

/// Returns the frames of one return address, which are several where calls were inlined.
Trace symbolize(Address return_address);

/// Keeps the frames of this stack for the time when its code has been unloaded.
void remember_frames_of(const Stack *stack);

} // namespace reqsan::report
