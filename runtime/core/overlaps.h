// Judges an operation, or an access, against the buffers that are in flight.
#pragma once

#include "core/finding.h"
#include "core/lifecycle.h"

namespace reqsan::core {

/// Before the buffer goes in flight. Its operation has its origin.
void judge_overlap(const Buffer &buffer);

/// The program is about to read or write these bytes.
void judge_access(const Footprint &bytes, bool writes, LazyStack stack);

} // namespace reqsan::core
