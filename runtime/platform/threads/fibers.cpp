#include "platform/threads/fibers.h"

#include "base/spin_lock.h"
#include "platform/loader/modules.h"
#include "platform/threads/concurrency.h"
#include "platform/threads/known_threads.h"
#include "platform/threads/library_call.h"
#include "platform/unwind/stack_depot.h"

namespace reqsan {
namespace {

/// This function does not dereference `call`, which may be ending on another thread.
bool is_among_callers(const LibraryCall *call, const MachineFrame &caller) {
  const Address place = address_of(call);
  const Range stack = this_thread.stack;
  // Comparing addresses needs no unwind tables, which a callback may lack.
  if (stack.contains(place) && stack.contains(caller.stack_pointer))
    return place > caller.stack_pointer;
  bool is_found = false;
  MachineFrame callee = caller;
  walk_stack(caller, [&](const MachineFrame &frame) {
    if (runtime_extent().contains(callee.return_address) &&
        Range{callee.stack_pointer, frame.stack_pointer}.contains(place))
      is_found = true;
    callee = frame;
  });
  return is_found;
}

} // namespace

bool confirm_current_call(const void *frame) {
  if (is_among_callers(LibraryCall::current(), MachineFrame::above(frame))) return true;
  this_thread.calls.innermost = nullptr;
  set_calls_are_concurrent(true); // whatever the thread level says
  return false;
}

void end_call_of_resumed_fiber(LibraryCall *call) noexcept {
  this_thread.calls.innermost = nullptr;
  if (!SpinLock::any_held_by_this_thread()) forget_call_in_all_threads(call);
}

} // namespace reqsan
