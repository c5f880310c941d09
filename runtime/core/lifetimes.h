// Judges the deaths of objects.
#pragma once

#include "core/buffer_index.h"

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

/// Raises a finding if an operation is pending on the object, and stops watching its buffers.
void judge_death(const Death &death);

} // namespace reqsan::core
