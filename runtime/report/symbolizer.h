// From addresses to source. One thread at a time may use it.
#pragma once

#include "core/stack.h"
#include "report/report.h"

namespace reqsan::report {

/// Without ReqSan's own frames, and without the C library's below main. Empty for null.
Trace symbolize(const core::Stack *stack);

/// The frames of one return address; several where calls were inlined.
Trace symbolize(Address return_address);

} // namespace reqsan::report
