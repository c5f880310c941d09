// Judges an operation, or an access, against the buffers that are in flight.
#pragma once

#include "core/finding.h"
#include "core/lazy_stack.h"

namespace reqsan::core {

/// Looks for a conflict before the buffer goes in flight. Its operation must have its origin.
void judge_overlap(const Buffer &buffer);

/// Looks for a conflict when the program is about to read or write these bytes.
void judge_access(const Footprint &bytes, bool writes, LazyStack stack);

} // namespace reqsan::core
