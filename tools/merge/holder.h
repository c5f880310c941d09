// Finds the function that holds a defect. Its callers only lead there, and make no difference.
#pragma once

#include "merge/record.h"

#include <span>

namespace reqsan::merge {

using Frames = std::span<const SourceFrame>;

/// Returns the frames of one of the record's traces, from the innermost up to the holder. If the
/// record cannot tell a wrapper from the holder, all frames are returned, so that two defects stay
/// two.
Frames frames_to_holder(const Trace &trace, const Record &record);

/// Returns the frames of a heap block's release, from the program's own code up to the holder. The
/// result is empty for any other record.
Frames release_to_holder(const Record &record);

/// Returns the operation of an overlap that was pending already, or null for any other record.
const Operation *older_operation_of(const Record &record);

} // namespace reqsan::merge
