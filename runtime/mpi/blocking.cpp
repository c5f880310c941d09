#include "mpi/blocking.h"

#include "mpi/buffers_of_call.h"
#include "mpi/one_sided/windows.h"
#include "mpi/requests/posting.h"

namespace reqsan::mpi {

int use_buffers(const Call call) {
  if (has_exposed_dead_memory) [[unlikely]]
    judge_exposed_dead_memory(call);
  if (call.spec().most_buffers == 0 || call.is_nested()) return call.forward();
  if (has_doubtful_communicator(call)) [[unlikely]] {
    const int result = call.forward();
    if (result == MPI_SUCCESS) trust_communicator_of(call);
    return result;
  }
  const RecordPointer record = record_of(call);
  judge_before_call(call, *record, core::BufferState::InFlight, core::UseEnds::WithCall);
  const int result = call.forward();
  for (const core::Buffer &buffer : record->buffers)
    core::judge_completion(buffer, call.lazy_stack());
  return result;
}

void judge_guards_after(const Call call) {
  const RecordPointer record = record_of(call);
  record->posting.origin = call.lazy_stack().get();
  for (const core::Buffer &buffer : record->buffers)
    core::judge_completion(buffer, call.lazy_stack());
}

} // namespace reqsan::mpi
