#include "mpi/persistent.h"

#include "mpi/completion.h"
#include "mpi/request_array.h"
#include "mpi/requests.h"
#include "os/stack_depot.h"

namespace reqsan::mpi {
namespace {

Record *startable(MPI_Request handle) {
  Record *record = find_request(handle);
  const bool is_idle = record != nullptr && record->posting.creation != nullptr &&
                       !record->pending.load(std::memory_order_relaxed);
  return is_idle ? record : nullptr;
}

} // namespace

int start(const Call &call) {
  const RequestArray requests(call);
  const core::Stack *stack = os::capture_stack(call.caller());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Record *record = startable(requests.before(i));
    if (record == nullptr) continue;
    core::judge_start(*record, stack);
    core::post(*record, record->state_when_pending);
  }
  const int result = call.forward();
  if (result == MPI_SUCCESS) return result;
  for (std::size_t i = 0; i < requests.size(); ++i)
    if (Record *record = find_request(requests.before(i))) core::complete(*record);
  return result;
}

int mark_ready(const Call &call) { return use_request(call); }

int test_partition(const Call &call) { return use_request(call); }

} // namespace reqsan::mpi
