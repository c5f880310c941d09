// Judges the deaths of objects.
#pragma once

#include "core/finding.h"
#include "core/index/buffer_index.h"

namespace reqsan::core {

bool search_for_buffer_in(Range object);

/// Unlike an object, pages may hold the middle of a buffer.
bool search_for_buffer_over(Range pages);

/// Returns whether an object's death at these bytes needs judging. A signal handler may call it.
inline bool has_pending_buffer(Range object) {
  return !object.empty() && buffer_index.may_contain(object) && search_for_buffer_in(object);
}

/// Returns the finding for an operation whose verdict was deferred: an error if the operation is
/// used again at `later_use`, and a warning if that is null, since it then ends unused.
std::optional<Finding> deferred_finding(Operation &operation, const Stack *later_use);

/// Returns whether an operation is pending on the object. An inactive persistent one is not.
bool is_in_use(Range object);

/// Raises a finding if an operation is pending on the object, and stops watching its buffers.
void judge_death(const Death &death);

} // namespace reqsan::core
