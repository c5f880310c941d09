#pragma once

#include "core/operation.h"

namespace reqsan::core {

/// The library has shut down by `call` at `stack`, and these operations were never completed.
/// Raises one finding for each of their origins.
void report_leaks(std::vector<const Operation *> leaked, const char *call, const Stack *stack);

} // namespace reqsan::core
