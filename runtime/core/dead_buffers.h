// This list holds the buffers on dead stack objects that a library will still write to. It has
// entries only after an error that did not end the job.
#pragma once

#include "core/finding.h"

#include <memory>

namespace reqsan::core {

struct DeadBuffer {
  /// This pointer only tells operations apart, since the record may be gone.
  const Operation *operation = nullptr;
  Word handle = 0;
  Evidence evidence;
  Death death;
};

/// An entry of the list. A thread may keep it, and sees in it when the list has let it go.
struct ListedBuffer {
  static constexpr std::uint64_t kStillListed = UINT64_MAX;

  DeadBuffer dead;
  std::uint32_t thread = 0;
  std::uint64_t serial = 0; // `dead_buffers_added` just after it was added
  /// `dead_buffers_forgotten` just after it was forgotten.
  std::atomic<std::uint64_t> forgotten_at{kStillListed};
  std::atomic<bool> was_cancelled{false};

  [[nodiscard]] bool is_listed() const { return forgotten_at == kStillListed; }
};

inline constinit Relaxed<std::size_t> dead_buffer_count;

// These two only grow. With them a thread tells at a glance whether the list has changed.
inline constinit std::atomic<std::uint64_t> dead_buffers_added{0};
inline constinit std::atomic<std::uint64_t> dead_buffers_forgotten{0};

inline bool any_dead_buffers() { return dead_buffer_count != 0; }

/// The buffer must have died on this thread, and its operation must not end during the call.
void add_dead_buffer(const Buffer &buffer);

/// Returns the buffers that died on this thread, the oldest first.
std::vector<DeadBuffer> dead_buffers_of_this_thread();

/// Returns the entries of those among them that were added after the one with this serial.
std::vector<std::shared_ptr<const ListedBuffer>> dead_buffers_after(std::uint64_t serial);

/// Removes the buffers of an operation that will write no more.
void forget_dead_buffers(const Operation *operation, bool was_cancelled = false);

} // namespace reqsan::core
