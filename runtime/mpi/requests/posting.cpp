#include "mpi/requests/posting.h"

#include "checks/annotations/operations.h"
#include "checks/frames/frame_records.h"
#include "mpi/buffers_of_call.h"
#include "mpi/communicators/communicators.h"
#include "mpi/one_sided/epochs.h"
#include "mpi/requests/fast_lane.h"
#include "mpi/requests/request_table.h"
#include "platform/loader/next_symbol.h"
#include "platform/unwind/stack_depot.h"

namespace reqsan::mpi {
namespace {

/// Attached memory, such as a window's, and what a callback posts get the lifetime checks alone. So
/// does a partition until it is marked ready.
core::BufferState state_for(const Call &call, const Record &record) {
  const Effect effect = call.spec().effect;
  bool is_held = call.spec().attaches_memory() || call.is_nested();
  if (effect == Effect::PostsPartitioned)
    is_held = is_held || call.has(Parameter::dest) || !has_buffer_for_each_partition(record);
  return is_held ? core::BufferState::Held : core::BufferState::InFlight;
}

RecordPointer judged_record_of(const Call &call) {
  RecordPointer made = record_of(call);
  made->posting.origin = capture_stack(call.caller());
  made->posting.call_number = this_thread.calls.begun;
  frames::judge_frames_of(*made, call.caller(), frames::UseEnds::AfterCall);
  made->state_when_pending = state_for(call, *made);
  if (call.spec().is_persistent())
    core::judge_post(*made, core::BufferState::Idle);
  else
    before_entering_library(call, [&] { judge_before_post(*made); });
  return made;
}

} // namespace

void trust_communicator_of(const Call &call) {
  // A callback may be using a communicator that is being freed.
  if (call.is_nested() || (failure_may_pass_for_success && !call.has(Parameter::request))) return;
  note_valid_communicator(call.get<MPI_Comm>(Parameter::comm));
}

void note_error_handler() {
#ifdef MPICH_VERSION
  // The library may be newer than the one that ReqSan was built for. Streams came with MPICH 4.1.
  if (try_find_next("PMPIX_Stream_create") == nullptr) return;
  failure_may_pass_for_success = true;
  fast_lane::forget_transfers();
#endif
}

int post(const Call &call) {
  RecordPointer made = has_doubtful_communicator(call) ? nullptr : judged_record_of(call);
  const annotations::Serial before_steps = annotations::latest_post();
  auto *request =
      call.has(Parameter::request) ? call.get<MPI_Request *>(Parameter::request) : nullptr;
  if (request != nullptr && failure_may_pass_for_success) *request = MPI_REQUEST_NULL;
  const int result = call.forward();
  const bool is_posted =
      result == MPI_SUCCESS && (request == nullptr || *request != MPI_REQUEST_NULL);
  if (made == nullptr) {
    if (!is_posted) return result;
    trust_communicator_of(call);
    if (has_doubtful_communicator(call)) core::tally.count_unchecked();
    made = judged_record_of(call);
  }
  annotations::leave_steps_to(*made, before_steps);
  if (!is_posted) return result;

  Record *record = made.release();
  if (request != nullptr) record->handle = to_word(*request);

  record->owners.store((request != nullptr ? 1 : 0) + (call.spec().has_epoch() ? 1 : 0),
                       std::memory_order_relaxed);
  if (call.spec().is_persistent())
    core::prepare(*record);
  else
    core::post(*record, record->state_when_pending);

  if (call.spec().has_epoch()) join_epoch(call, static_cast<EpochRecord *>(record));
  if (request != nullptr) *request = add_request(record);
  return result;
}

} // namespace reqsan::mpi
