// Finds the deaths of stack buffers that no instrumented code tells of. The frame that holds a
// buffer is its frame record, and each later call of the library asks whether that frame still
// stands.
#pragma once

#include "base/thread_state.h"
#include "core/operation.h"
#include "platform/unwind/stack_walker.h"

namespace reqsan::frames {

enum class UseEnds : std::uint8_t { WithCall, AfterCall };

/// Before the library sees an operation, which has its origin. It judges the buffers that lie in a
/// frame from `caller` outwards against that frame, unless their objects are known.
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
