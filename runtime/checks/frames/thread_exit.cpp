#include "checks/frames/thread_exit.h"

#include "checks/frames/fake_frames.h"
#include "core/lifetimes.h"
#include "platform/unwind/stack_depot.h"

namespace reqsan::frames {
namespace {

/// The frames of a cancelled thread are gone by now, so reports show its start routine instead.
[[gnu::noinline]] const Stack *place_of_exit() {
  if (this_thread.exit_stack != nullptr) return this_thread.exit_stack;
  return this_thread.start_routine != 0 ? new Stack{this_thread.start_routine + 1}
                                        : capture_stack(REQSAN_CALLER);
}

[[gnu::always_inline]] inline void judge_at_exit(Range bytes) {
  if (core::has_pending_buffer(bytes))
    core::judge_death(
        {.object = {bytes}, .cause = core::Cause::ThreadExit, .stack = place_of_exit()});
}

} // namespace

void judge_end_of_thread() {
  judge_at_exit(this_thread.stack);
  for (const FakeFrame &frame : fake_frames_with_buffers()) judge_at_exit(frame.bytes);
}

} // namespace reqsan::frames
