// The buffers on dead stack objects that a library will still write to. There are some only after
// an error that did not end the job.
#pragma once

#include "core/finding.h"

namespace reqsan::core {

struct DeadBuffer {
  /// Only for telling operations apart: the record may be gone.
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

/// The buffer has died on this thread, and its operation cannot end meanwhile.
void add_dead_buffer(const Buffer &buffer);

/// Those that died on this thread. From now on they count as asked about.
std::vector<DeadBuffer> dead_buffers_of_this_thread();

bool has_dead_buffers(const Operation *operation);

/// The operation will write no more.
void forget_dead_buffers(const Operation *operation);

} // namespace reqsan::core
