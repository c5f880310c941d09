// Finds the function that holds a defect. Its callers only lead there, and make no difference.
#pragma once

#include "merge/record.h"

#include <span>

namespace reqsan::merge {

using Frames = std::span<const SourceFrame>;

/// The frames of one of the record's traces, from the innermost up to that function. They are all
/// of them where the record cannot tell a wrapper from the holder, so that two defects stay two.
Frames frames_to_holder(const Trace &trace, const Record &record);

/// The same for the release of a heap block, from the program's own code on. Else empty.
Frames release_to_holder(const Record &record);

/// Of an overlap: the operation that was pending already. Null for any other record.
const Operation *older_operation_of(const Record &record);

} // namespace reqsan::merge
