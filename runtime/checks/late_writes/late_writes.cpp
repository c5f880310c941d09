#include "checks/late_writes/late_writes.h"

#include "checks/late_writes/dead_frame_watch.h"
#include "core/index/buffer_index.h"
#include "core/index/thread_stacks.h"
#include "entry/libc/threads.h"
#include "mpi/buffers_of_call.h"
#include "platform/loader/modules.h"
#include "platform/threads/side_stack.h"
#include "platform/unwind/stack_depot.h"

#include <algorithm>

namespace reqsan::mpi {
namespace {

using core::DeadBuffer;
using core::Finding;

constinit thread_local bool is_watching = false;

/// Calls `visit(bytes, return_address)` for each frame from this one outwards.
template <typename Visit> void for_each_frame(const os::Frame &innermost, Visit visit) {
  for (os::StackWalker walker(innermost, core::own_stack());;) {
    const os::Frame frame = walker.frame();
    const os::FrameRule rule = os::rule_for_return_to(frame.return_address);
    if (!walker.step(rule)) return;
    if (rule.end != os::FrameRule::End::InSignalContext)
      visit(Range{frame.stack_pointer, walker.frame().stack_pointer}, frame.return_address);
  }
}

/// Another fiber's stack may have been freed since, and be anything now. On the current fiber, only
/// the frames in use are known to be stack.
std::vector<DeadBuffer> dead_buffers_in_reach(const os::Frame &here) {
  Range reach = core::own_stack();
  if (!reach.contains(here.stack_pointer)) {
    reach = {here.stack_pointer, here.stack_pointer};
    for_each_frame(here, [&](Range bytes, Address /*code*/) {
      if (bytes.begin == reach.end) reach.end = bytes.end;
    });
  }
  std::vector<DeadBuffer> dead = core::dead_buffers_of_this_thread();
  for (DeadBuffer &buffer : dead) {
    buffer.watched = buffer.death.object.bytes;
    if (!core::own_stack().contains(buffer.watched))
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

/// What this call and the live operations are meant to write.
std::vector<core::Footprint> rightful_writes(const Call &call, Range danger) {
  std::vector<core::Footprint> footprints;
  const auto add = [&](const core::Buffer &buffer) {
    if (buffer.lending.writes) footprints.push_back(buffer.lending.footprint);
    return true;
  };
  const RecordPointer record = record_of(call);
  std::ranges::for_each(record->buffers, add);
  core::buffer_index.for_each_over(danger, core::kWriting | core::kResting,
                                   [&](const core::Buffer &buffer) {
                                     return buffer.state == core::BufferState::Idle || add(buffer);
                                   });
  return footprints;
}

bool ends_epoch(Effect effect) {
  return effect == Effect::Synchronises || effect == Effect::EndsSplit;
}

/// Everything that it reads after the first snapshot is its own, since the caller's frames may be
/// overwritten at any time.
int watch(const Call &call, const os::Frame &here, std::vector<Finding> &caller_findings) {
  const Binding &binding = call.binding;
  void *const function = call.function;
  const Effect effect = binding.spec.effect;
  const os::LibraryCall scope({.function = &binding});
  std::vector<DeadBuffer> dead = dead_buffers_in_reach(here);
  const std::vector<core::Footprint> rightful = rightful_writes(call, hull_of(dead));
  const MovedResults results(call, hull_of(dead));
  const bool others_may_write =
      callbacks_exist || os::program_has_threads() || call.has(Parameter::array_of_errcodes);
  std::vector<Finding> findings;

  if (!std::ranges::all_of(dead, &DeadBuffer::was_asked_about)) {
    // An operation that was over before its buffer died must not take the blame for what follows.
    DeadFrameWatch earlier(dead, rightful, others_may_write);
    if (earlier.has_doubts()) earlier.ask_library(nullptr, false);
    earlier.settle(findings);
    std::erase_if(
        dead, [](const DeadBuffer &buffer) { return !core::has_dead_buffers(buffer.operation); });
  }

  DeadFrameWatch during(dead, rightful, others_may_write);
  const int result = binding.invoke(function, results.arguments());
  if (during.has_doubts() && effect != Effect::Finalises && effect != Effect::Disconnects)
    during.ask_library(&results, ends_epoch(effect));
  during.settle(findings);
  results.copy_back();
  caller_findings = std::move(findings);
  return result;
}

void report(Finding &finding, const Call &call) {
  finding.stack = os::capture_stack(call.caller());
  finding.write.call = call.binding.name;
  for_each_frame(call.caller(), [&](Range bytes, Address code) {
    if (finding.write.victim_code == 0 && bytes.overlaps(finding.write.bytes) &&
        !os::runtime_extent().contains(code))
      finding.write.victim_code = code;
  });
  core::raise(finding);
}

} // namespace

[[gnu::noinline]] int forward_over_dead_buffers(const Call call) {
  const os::LibraryCall *outer = call.scope.outer();
  // A callback is on the side stack already, and the call around it is being watched.
  if (outer != nullptr && is_watching) return call.binding.invoke(call.function, call.arguments);

  const os::Frame here = REQSAN_CALLER;
  std::vector<Finding> findings;
  int result = MPI_SUCCESS;
  auto work = [&] {
    int *const place = &result;
    is_watching = true;
    const int value = watch(call, here, findings);
    is_watching = false;
    *place = value;
  };
  os::run_on_side_stack(work);
  for (Finding &finding : findings) report(finding, call);
  return result;
}

} // namespace reqsan::mpi
