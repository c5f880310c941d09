#include "mpi/requests/persistent.h"

#include "checks/frames/frame_records.h"
#include "mpi/buffers_of_call.h"
#include "mpi/requests/completion.h"
#include "mpi/requests/request_array.h"
#include "mpi/requests/request_table.h"
#include "mpi/requests/revival.h"
#include "platform/unwind/stack_depot.h"

namespace reqsan::mpi {
namespace {

Record *startable(MPI_Request handle) {
  Record *record = find_request(handle);
  const bool is_idle = record != nullptr && record->posting.is_persistent() &&
                       !record->pending.load(std::memory_order_relaxed);
  return is_idle ? record : nullptr;
}

/// The result is empty unless the request is pending, and has a buffer for each partition.
std::span<core::Buffer> partitions_of(const Call &call) {
  const Record *record = find_partitioned_request(call.get<MPI_Request>(Parameter::request_handle));
  return record != nullptr && record->pending && has_buffer_for_each_partition(*record)
             ? record->buffers
             : std::span<core::Buffer>{};
}

bool has_dead_buffer(const Record &record) {
  return std::ranges::any_of(record.buffers,
                             [](const core::Buffer &buffer) { return buffer.death != nullptr; });
}

/// Open MPI starts a new request in the place of one whose last buffered send has not yet left.
void follow_new_handles(const RequestArray &requests) {
  std::vector<std::pair<std::size_t, Record *>> moved;
  for (std::size_t i = 0; i < requests.size(); ++i)
    if (!requests.was_freed(i) && requests.now(i) != real_handle(requests.before(i)))
      moved.emplace_back(i, take_request(requests.before(i)));
  // The records are filed only now, since one's new handle may be another's old one.
  for (const auto &[index, record] : moved) {
    if (record != nullptr) record->handle = to_word(requests.now(index));
    requests.replace(index, record != nullptr ? add_request(record) : requests.now(index));
  }
}

} // namespace

int start(const Call &call) {
  const RequestArray requests(call);
  const Stack *stack = capture_stack(call.caller());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Record *record = startable(requests.before(i));
    if (record == nullptr) continue;
    const bool is_revived = has_dead_buffer(*record) && revive_buffers(*record, call.caller());
    core::judge_start(*record, stack);
    if (is_revived) frames::judge_frames_of(*record, call.caller(), frames::UseEnds::AfterCall);
    before_entering_library(call, [&] { judge_before_post(*record); });
    core::post(*record, record->state_when_pending);
  }
  const int result = call.forward();
  follow_new_handles(requests);
  if (result == MPI_SUCCESS) return result;
  for (std::size_t i = 0; i < requests.size(); ++i)
    if (Record *record = find_request(requests.before(i))) core::complete(*record);
  return result;
}

int mark_ready(const Call &call) {
  const std::span<core::Buffer> partitions = partitions_of(call);
  const auto mark = [&](Word partition) {
    if (partition >= 0 && partition < std::ssize(partitions))
      core::put_in_flight(partitions[partition]);
  };
  if (call.has(Parameter::array_of_partitions)) {
    const auto *list = call.get<const int *>(Parameter::array_of_partitions);
    for (Word i = 0; list != nullptr && i < call[Parameter::count]; ++i) mark(list[i]);
  } else {
    const Word last = call[call.has(Parameter::partition_high) ? Parameter::partition_high
                                                               : Parameter::partition];
    for (Word i = std::max<Word>(call[Parameter::partition], 0);
         i <= last && i < std::ssize(partitions); ++i)
      mark(i);
  }
  return use_request(call);
}

int test_partition(const Call &call) {
  const std::span<core::Buffer> partitions = partitions_of(call);
  const int result = use_request(call);
  const Word partition = call[Parameter::partition];
  if (result == MPI_SUCCESS && partition >= 0 && partition < std::ssize(partitions) &&
      *call.get<const int *>(Parameter::flag) != 0)
    core::take_out_of_flight(partitions[partition]);
  return result;
}

} // namespace reqsan::mpi
