#include "checks/late_writes/late_writes.h"

#include "base/per_thread.h"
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

struct StateBetweenCalls {
  /// What lasts from one call of a thread to the next.
  struct State {
    std::uint32_t thread = thread_number();
    DeadPlaces places;
    WatchpointBudget budget;
    // Only the memory of these three is used again.
    MovedResults results;
    Snapshot snapshot;
    std::vector<Range> rightful;
  };

  std::unique_ptr<State> state;
};

namespace {

using core::Finding;
using mpi::Effect;
using State = StateBetweenCalls::State;

constexpr std::size_t kMostRoutinePolls = 16;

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
std::vector<Range> runs_in_reach(std::span<const Range> runs, const MachineFrame &here) {
  Range reach = this_thread.stack;
  if (!reach.contains(here.stack_pointer)) {
    reach = {here.stack_pointer, here.stack_pointer};
    for_each_frame(here, [&](Range bytes, Address /*code*/) {
      if (bytes.begin == reach.end) reach.end = bytes.end;
    });
  }
  std::vector<Range> parts;
  for (const Range run : runs) {
    const Range part = this_thread.stack.contains(run) ? run : run.intersection(reach);
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

Range hull_of(std::span<const Range> sorted_runs) {
  return sorted_runs.empty() ? Range{} : Range{sorted_runs.front().begin, sorted_runs.back().end};
}

/// Finds the bytes of `runs` that this call and the live operations are meant to write.
void find_rightful_writes(const WatchedCall &call, std::span<const Range> runs,
                          std::vector<Range> &found) {
  found.clear();
  if (runs.empty()) return;
  const auto add = [&](const core::Footprint &footprint) {
    const Range hull = footprint.hull();
    if (footprint.is_contiguous()) {
      if (hull.overlaps(hull_of(runs))) found.push_back(hull);
      return;
    }
    auto run = std::ranges::partition_point(runs, [&](Range one) { return one.end <= hull.begin; });
    for (; run != runs.end() && run->begin < hull.end; ++run) {
      footprint.for_each_run(*run, [&](Range part) {
        found.push_back(part);
        return true;
      });
    }
  };
  if (std::ranges::any_of(call.spec().buffers, &mpi::BufferRule::writes))
    for (const core::Footprint &footprint : call.own_writes()) add(footprint);
  core::buffer_index.for_each_over(
      hull_of(runs), core::kWriting | core::kResting, [&](const core::Buffer &buffer) {
        if (buffer.state != core::BufferState::Idle && buffer.use.writes) add(buffer.use.footprint);
        return true;
      });
  if (found.size() > 1) std::ranges::sort(found, {}, &Range::begin);
}

/// A call takes the thread's state for as long as it runs. Another call that starts meanwhile, as
/// when a fiber yields inside the library, so gets a state of its own.
class BorrowedState {
public:
  BorrowedState() : state_(std::move(idle_state())) {
    if (state_ == nullptr || state_->thread != thread_number()) state_ = std::make_unique<State>();
  }
  BorrowedState(const BorrowedState &) = delete;
  BorrowedState &operator=(const BorrowedState &) = delete;
  ~BorrowedState() { idle_state() = std::move(state_); }

  State *operator->() const { return state_.get(); }

private:
  static std::unique_ptr<State> &idle_state() {
    return made_on_demand(this_thread.late_write_state).state;
  }

  std::unique_ptr<State> state_;
};

bool leaves_library_usable(Effect effect) {
  return effect != Effect::Finalises && effect != Effect::FinalisesSession &&
         effect != Effect::Disconnects;
}

/// After the first snapshot, this function reads only its own copies, since the caller's frames may
/// be overwritten at any time.
int watch(const WatchedCall &callers_copy, const MachineFrame &here,
          std::vector<Finding> &caller_findings) {
  const WatchedCall call = callers_copy;
  const Effect effect = call.spec().effect;
  const LibraryCall scope({.function = &call.info});
  const BorrowedState state;
  DeadPlaces &places = state->places;
  if (places.update()) state->budget.refill();

  std::span<const Range> runs = places.runs();
  std::vector<Range> reachable;
  if (!this_thread.stack.contains(hull_of(runs))) runs = reachable = runs_in_reach(runs, here);
  find_rightful_writes(call, runs, state->rightful);
  MovedResults &results = state->results;
  results.take(call, hull_of(runs));
  const bool others_may_write = callbacks_exist || program_has_threads() ||
                                call.spec().has(mpi::Parameter::array_of_errcodes);
  const bool uses_watchpoints = !runs.empty() && state->budget.spend();
  std::vector<Finding> findings;

  // An operation that was over before its buffer died must not take the blame for what follows.
  if (others_may_write || places.buffer_count() > 1) {
    if (const DeadPlaces::Buffers newcomers = places.take_new_buffers(); !newcomers.empty()) {
      state->snapshot.take(runs, state->rightful);
      DeadFrameWatch earlier(places, state->snapshot, others_may_write);
      if (uses_watchpoints) earlier.set_watchpoints();
      earlier.ask_library({call}, newcomers);
      earlier.settle(findings);
    }
  }

  state->snapshot.take(runs, state->rightful);
  DeadFrameWatch during(places, state->snapshot, others_may_write);
  if (uses_watchpoints) during.set_watchpoints();
  const int result = call.invoke(call.function, results.arguments());
  if (during.may_have_doubts() && leaves_library_usable(effect)) {
    // An operation that ends with no visible write must not take the blame for a later one of the
    // program's.
    during.ask_library({call, &results, call.spec().ends_accesses() || effect == Effect::EndsSplit},
                       others_may_write ? places.take_turn(kMostRoutinePolls)
                                        : DeadPlaces::Buffers{});
  }
  during.settle(findings);
  results.copy_back();
  if (!findings.empty()) caller_findings = std::move(findings);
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
