// This list holds the buffers on dead stack objects that a library will still write to. It has
// entries only after an error that did not end the job.
#pragma once

#include "core/finding.h"

namespace reqsan::core {

struct DeadBuffer {
  /// This pointer only tells operations apart, since the record may be gone.
  const Operation *operation = nullptr;
  Word handle = 0;
  Evidence evidence;
  Death death;
  Range watched{}; // the part of the object that can safely be read
  /// The library has been asked whether it had finished before the death.
  bool was_asked_about = false;
};

inline constinit std::atomic<std::size_t> dead_buffer_count{0};

inline bool any_dead_buffers() { return dead_buffer_count.load(std::memory_order_relaxed) != 0; }

/// The buffer must have died on this thread, and its operation must not end during the call.
void add_dead_buffer(const Buffer &buffer);

/// Returns the buffers that died on this thread, and sets `was_asked_about` for later calls.
std::vector<DeadBuffer> dead_buffers_of_this_thread();

bool has_dead_buffers(const Operation *operation);

/// Removes the buffers of an operation that will write no more.
void forget_dead_buffers(const Operation *operation);

} // namespace reqsan::core
