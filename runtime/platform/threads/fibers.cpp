#include "platform/threads/fibers.h"

#include "base/spin_lock.h"
#include "core/index/thread_stacks.h"
#include "core/tally.h"
#include "platform/loader/modules.h"
#include "platform/threads/known_threads.h"
#include "platform/threads/library_call.h"
#include "platform/unwind/stack_depot.h"

namespace reqsan::os {
namespace {

/// It does not read the call, which may be ending on another thread.
bool is_among_callers(const LibraryCall *call, const Frame &caller) {
  const Address place = address_of(call);
  const Range stack = core::own_stack();
  // This needs no unwind tables, which a callback may lack.
  if (stack.contains(place) && stack.contains(caller.stack_pointer))
    return place > caller.stack_pointer;
  bool is_found = false;
  Frame callee = caller;
  walk_stack(caller, [&](const Frame &frame) {
    if (runtime_extent().contains(callee.return_address) &&
        Range{callee.stack_pointer, frame.stack_pointer}.contains(place))
      is_found = true;
    callee = frame;
  });
  return is_found;
}

} // namespace

bool confirm_current_call(const void *frame) {
  if (is_among_callers(LibraryCall::current(), Frame::above(frame))) return true;
  thread_calls.innermost = nullptr;
  core::calls_may_overlap = true; // whatever the thread level says
  return false;
}

void end_call_of_resumed_fiber(LibraryCall *call) noexcept {
  thread_calls.innermost = nullptr;
  if (!SpinLock::any_held_by_this_thread()) forget_call_in_all_threads(call);
}

} // namespace reqsan::os
