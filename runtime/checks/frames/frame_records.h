// Finds the deaths of stack buffers that no instrumented code tells of. The frame that holds a
// buffer is its witness, and each later call of the library asks whether that frame still stands.
#pragma once

#include "core/operation.h"
#include "platform/unwind/stack_walker.h"

namespace reqsan::os {

enum class Loan : std::uint8_t { ForTheCall, PastTheCall };

/// Before the library sees an operation, which has its origin. It judges the buffers that lie in a
/// frame from `caller` outwards against that frame, unless their objects are known.
void judge_frames_of(core::Operation &operation, const Frame &caller, Loan loan);

/// Run when witnesses are dismissed, for a layer that reuses the buffers of completed operations.
inline constinit std::atomic<void (*)()> witness_dismissal_hook{nullptr};

namespace detail {
inline constinit thread_local bool has_witnesses = false;
void question_witnesses(const void *frame);
} // namespace detail

/// `frame` is __builtin_frame_address(0) of the library's entry point.
[[gnu::always_inline]] inline void question_witnesses(const void *frame) {
  if (detail::has_witnesses) [[unlikely]]
    detail::question_witnesses(frame);
}

} // namespace reqsan::os
