// Finds the deaths of stack buffers that no instrumented code reports. A frame that holds a buffer
// gets a frame record, and each later MPI call checks whether that frame is still live.
#pragma once

#include "base/thread_state.h"
#include "core/operation.h"
#include "platform/unwind/stack_walker.h"

namespace reqsan::frames {

enum class UseEnds : std::uint8_t { WithCall, AfterCall };

/// Judges each buffer whose object is unknown against the frame that holds it, from `caller`
/// outwards. The operation must have its origin, and the library must not have seen it yet.
void judge_frames_of(core::Operation &operation, const MachineFrame &caller, UseEnds use_ends);

namespace detail {
void check_frame_records(const void *frame);
} // namespace detail

/// `frame` is __builtin_frame_address(0) of the library's entry point.
[[gnu::always_inline]] inline void check_frame_records(const void *frame) {
  if (this_thread.has_frame_records) [[unlikely]]
    detail::check_frame_records(frame);
}

} // namespace reqsan::frames
