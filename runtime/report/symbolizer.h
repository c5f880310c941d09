// From addresses to source. One thread at a time may use it.
#pragma once

#include "common/reports/report.h"
#include "platform/unwind/stack.h"

#include <span>

namespace reqsan::report {

/// Without ReqSan's own frames, a Fortran binding's innermost ones, and the C library's below main.
/// Empty for null.
Trace symbolize(const Stack *stack);

/// From the innermost return address outwards, without ReqSan's own frames.
Trace symbolize(std::span<const Address> return_addresses);

/// The same, and without the C library's frames below main.
Trace symbolize_whole(std::span<const Address> return_addresses);

/// The frames of one return address; several where calls were inlined.
Trace symbolize(Address return_address);

/// Keeps the frames of this stack for the time when its code has been unloaded.
void remember_frames_of(const Stack *stack);

} // namespace reqsan::report
