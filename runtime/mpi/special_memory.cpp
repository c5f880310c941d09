#include "mpi/special_memory.h"

#include "core/lifetimes.h"
#include "os/heap_blocks.h"
#include "os/next_symbol.h"

namespace reqsan::mpi {
namespace {

void free_unless_finalised(void *block) {
  int is_finalised = 0;
  REQSAN_NEXT(PMPI_Finalized)(&is_finalised);
  const os::LibraryCall scope;
  if (is_finalised == 0) REQSAN_NEXT(PMPI_Free_mem)(block);
}

} // namespace

int allocate_memory(const Call &call) {
  const int result = call.forward();
  if (result == MPI_SUCCESS)
    os::add_heap_block(Range::of(*call.get<void **>(Parameter::handle), call[Parameter::size]));
  return result;
}

int free_memory(const Call &call) {
  const Range block = os::take_heap_block(call[Parameter::base]);
  if (call.is_nested() || !core::is_lent(block)) return call.forward();
  // The library may be asked about a freed request, as it may outside any call.
  const os::OutsideLibraryCalls outside;
  core::judge_death({.object = {block, &core::kHeapBlock},
                     .cause = core::Cause::FreeMem,
                     .stack = call.whereabouts().stack(),
                     .hold = {pointer_to(block.begin), free_unless_finalised}});
  return MPI_SUCCESS;
}

} // namespace reqsan::mpi
