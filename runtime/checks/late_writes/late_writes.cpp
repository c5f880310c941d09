#include "checks/late_writes/late_writes.h"

#include "base/thread_state.h"
#include "checks/late_writes/dead_frame_watch.h"
#include "core/index/buffer_index.h"
#include "platform/loader/modules.h"
#include "platform/threads/concurrency.h"
#include "platform/threads/library_call.h"
#include "platform/threads/side_stack.h"
#include "platform/unwind/stack_depot.h"

#include <algorithm>

namespace reqsan::late_writes {
namespace {

using core::DeadBuffer;
using core::Finding;
using mpi::Effect;

/// Calls `visit(bytes, return_address)` for each frame from this one outwards.
template <typename Visit> void for_each_frame(const MachineFrame &innermost, Visit visit) {
  for (StackWalker walker(innermost, this_thread.stack);;) {
    const MachineFrame frame = walker.frame();
    const FrameRule rule = rule_for_return_to(frame.return_address);
    if (!walker.step(rule)) return;
    if (rule.cfa != FrameRule::Cfa::InSignalContext)
      visit(Range{frame.stack_pointer, walker.frame().stack_pointer}, frame.return_address);
  }
}

/// Another fiber's stack may have been freed and reused since. On the current fiber, only the
/// frames in use are known to be stack.
std::vector<DeadBuffer> dead_buffers_in_reach(const MachineFrame &here) {
  Range reach = this_thread.stack;
  if (!reach.contains(here.stack_pointer)) {
    reach = {here.stack_pointer, here.stack_pointer};
    for_each_frame(here, [&](Range bytes, Address /*code*/) {
      if (bytes.begin == reach.end) reach.end = bytes.end;
    });
  }
  std::vector<DeadBuffer> dead = core::dead_buffers_of_this_thread();
  for (DeadBuffer &buffer : dead) {
    buffer.watched = buffer.death.object.bytes;
    if (!this_thread.stack.contains(buffer.watched))
      buffer.watched = buffer.watched.intersection(reach);
  }
  std::erase_if(dead, [](const DeadBuffer &buffer) { return buffer.watched.empty(); });
  return dead;
}

Range hull_of(const std::vector<DeadBuffer> &dead) {
  Range hull;
  for (const DeadBuffer &buffer : dead) hull = hull.joined(buffer.watched);
  return hull;
}

/// Returns the bytes that this call and the live operations are meant to write.
std::vector<core::Footprint> rightful_writes(const WatchedCall &call, Range danger) {
  std::vector<core::Footprint> footprints = call.own_writes();
  core::buffer_index.for_each_over(
      danger, core::kWriting | core::kResting, [&](const core::Buffer &buffer) {
        if (buffer.state != core::BufferState::Idle && buffer.use.writes)
          footprints.push_back(buffer.use.footprint);
        return true;
      });
  return footprints;
}

/// After the first snapshot, this function reads only its own copies, since the caller's frames may
/// be overwritten at any time.
int watch(const WatchedCall &callers_copy, const MachineFrame &here,
          std::vector<Finding> &caller_findings) {
  const WatchedCall call = callers_copy;
  const Effect effect = call.spec().effect;
  const LibraryCall scope({.function = &call.info});
  std::vector<DeadBuffer> dead = dead_buffers_in_reach(here);
  const std::vector<core::Footprint> rightful = rightful_writes(call, hull_of(dead));
  const MovedResults results(call, hull_of(dead));
  const bool others_may_write = callbacks_exist || program_has_threads() ||
                                call.spec().has(mpi::Parameter::array_of_errcodes);
  std::vector<Finding> findings;

  if (!std::ranges::all_of(dead, &DeadBuffer::was_asked_about)) {
    // An operation that was over before its buffer died must not take the blame for what follows.
    DeadFrameWatch earlier(dead, rightful, others_may_write);
    if (earlier.has_doubts()) earlier.ask_library(call, nullptr, false);
    earlier.settle(findings);
    std::erase_if(
        dead, [](const DeadBuffer &buffer) { return !core::has_dead_buffers(buffer.operation); });
  }

  DeadFrameWatch during(dead, rightful, others_may_write);
  const int result = call.invoke(call.function, results.arguments());
  if (during.has_doubts() && effect != Effect::Finalises && effect != Effect::FinalisesSession &&
      effect != Effect::Disconnects)
    during.ask_library(call, &results, call.spec().ends_accesses() || effect == Effect::EndsSplit);
  during.settle(findings);
  results.copy_back();
  caller_findings = std::move(findings);
  return result;
}

void report(Finding &finding, const WatchedCall &call) {
  finding.stack = capture_stack(MachineFrame::above(call.frame));
  finding.write.call = call.info.name;
  for_each_frame(MachineFrame::above(call.frame), [&](Range bytes, Address code) {
    if (finding.write.victim_code == 0 && bytes.overlaps(finding.write.bytes) &&
        !runtime_extent().contains(code))
      finding.write.victim_code = code;
  });
  core::raise(finding);
}

} // namespace

[[gnu::noinline]] int watch_call(const WatchedCall call) {
  // A callback is on the side stack already, and the call around it is being watched.
  if (call.is_nested && this_thread.watches_late_writes)
    return call.invoke(call.function, call.arguments);

  const MachineFrame here = REQSAN_CALLER;
  std::vector<Finding> findings;
  int result = 0;
  auto work = [&] {
    int *const place = &result;
    this_thread.watches_late_writes = true;
    const int value = watch(call, here, findings);
    this_thread.watches_late_writes = false;
    *place = value;
  };
  run_on_side_stack(work);
  for (Finding &finding : findings) report(finding, call);
  return result;
}

} // namespace reqsan::late_writes
