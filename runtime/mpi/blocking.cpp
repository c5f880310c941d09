#include "mpi/blocking.h"

#include "core/buffer_index.h"
#include "mpi/lendings.h"
#include "os/passed_objects.h"
#include "os/stack_depot.h"

namespace reqsan::mpi {

int use_buffers(const Call &call) {
  const bool can_find_nothing =
      core::buffer_index.empty() && !os::any_objects_passed() && !options.heap_bounds;
  if (call.spec().most_buffers == 0 || call.is_nested() || can_find_nothing) return call.forward();
  const RecordPointer record = record_of(call);
  record->posting.origin = os::capture_stack(call.caller());
  before_entering_library(call, [&] { core::judge_post(*record, core::BufferState::InFlight); });
  const int result = call.forward();
  core::judge_completion(*record, call.whereabouts());
  return result;
}

} // namespace reqsan::mpi
