// Judges the deaths of objects.
#pragma once

#include "core/finding.h"
#include "core/index/buffer_index.h"

namespace reqsan::core {

bool search_for_buffer_in(Range object);

/// Unlike an object, pages may hold the middle of a buffer.
bool search_for_buffer_over(Range pages);

/// Whether the death of an object with these bytes needs judging. A signal handler may call it.
inline bool is_lent(Range object) {
  return !object.empty() && buffer_index.may_have_any_in(object) && search_for_buffer_in(object);
}

/// For a layer above that can tell only now, from the object's extent, that operations on it are
/// over. It is called with no lock held.
inline constinit std::atomic<void (*)(Range object)> before_death{nullptr};

/// For a layer above whose operations may merely keep memory that nobody uses. If this says so of a
/// Held operation, the verdict on its buffer's death is left to deferred_finding. It is called
/// under the index's lock.
inline constinit std::atomic<bool (*)(const Operation &)> defers_verdict{nullptr};

/// What is still to be raised for such an operation: an error if it is used again at `later_use`,
/// and a warning if that is null, since it ends unused.
std::optional<Finding> deferred_finding(Operation &operation, const Stack *later_use);

/// Whether an operation is pending on the object. An inactive persistent one is not.
bool is_in_use(Range object);

/// Raises a finding if an operation is pending on the object, and stops watching its buffers.
void judge_death(const Death &death);

} // namespace reqsan::core
