#include "mpi/blocking.h"

#include "checks/frames/frame_records.h"
#include "checks/frames/stack_protector.h"
#include "core/index/buffer_index.h"
#include "core/passed_objects.h"
#include "mpi/buffers_of_call.h"
#include "mpi/datatypes/datatypes.h"
#include "mpi/one_sided/windows.h"
#include "mpi/requests/posting.h"
#include "platform/unwind/stack_depot.h"

#include <algorithm>

namespace reqsan::mpi {

namespace {

/// One word is too small to reach from a variable to its frame's return address.
bool is_harmless_word(const Call &call, const BufferRule &rule) {
  if (rule.extent != Extent::Elements || rule.count == Parameter::none || call[rule.count] > 8)
    return false;
  const LayoutPointer layout = known_layout_of(call.get<MPI_Datatype>(rule.type));
  if (layout == nullptr) return false;
  const Range bytes = layout->run_at(call[rule.address], call[rule.count]);
  if (bytes.begin == 0) return false;
  return bytes.size() <= 8 && this_thread.stack.contains(bytes) &&
         !frames::holds_canary_value(bytes);
}

bool may_overrun_a_frame(const Call &call) {
  return std::ranges::any_of(call.spec().buffers, [&](const BufferRule &rule) {
    return rule.writes && may_be_in_live_frame(call[rule.address], call.caller()) &&
           !is_harmless_word(call, rule);
  });
}

[[gnu::noinline]] int judge_and_forward(const Call &call) {
  const bool can_find_nothing =
      core::buffer_index.empty() && !core::any_objects_passed() && !options.heap_bounds;
  if (can_find_nothing && !may_overrun_a_frame(call)) return call.forward();
  if (has_doubtful_communicator(call)) [[unlikely]] {
    const int result = call.forward();
    if (result == MPI_SUCCESS) trust_communicator_of(call);
    return result;
  }
  const RecordPointer record = record_of(call);
  record->posting.origin = capture_stack(call.caller());
  frames::judge_frames_of(*record, call.caller(), frames::UseEnds::WithCall);
  before_entering_library(call, [&] { core::judge_post(*record, core::BufferState::InFlight); });
  const int result = call.forward();
  core::judge_completion(*record, call.lazy_stack());
  return result;
}

} // namespace

int use_buffers(const Call &call) {
  if (has_exposed_dead_memory.load(std::memory_order_relaxed)) [[unlikely]]
    judge_exposed_dead_memory(call);
  return call.spec().most_buffers == 0 || call.is_nested() ? call.forward()
                                                           : judge_and_forward(call);
}

} // namespace reqsan::mpi
