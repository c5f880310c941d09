#include "mpi/special_memory.h"

#include "core/lifetimes.h"
#include "mpi/later_tools.h"
#include "os/heap_blocks.h"
#include "os/next_symbol.h"

#include <algorithm>

namespace reqsan::mpi {
namespace {

struct WindowMemory {
  Word window;
  Range bytes;
};

constinit SpinLock windows_lock;
constinit std::vector<WindowMemory> *windows = nullptr;

Range take_memory_of(Word window) {
  const std::lock_guard guard(windows_lock);
  if (windows == nullptr) return {};
  const auto found = std::ranges::find(*windows, window, &WindowMemory::window);
  if (found == windows->end()) return {};
  const Range bytes = found->bytes;
  windows->erase(found);
  return bytes;
}

void judge_block(const Call &call, Range block, core::Cause cause, std::shared_ptr<void> hold) {
  // The library may be asked about a freed request, as it may outside any call.
  const os::OutsideLibraryCalls outside;
  core::judge_death({.object = {block, &core::kHeapBlock},
                     .cause = cause,
                     .stack = call.whereabouts().stack(),
                     .hold = std::move(hold)});
}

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
  if (stop_held_call(call, call[Parameter::base])) return MPI_SUCCESS;
  const Range block = os::take_heap_block(call[Parameter::base]);
  if (call.is_nested() || !core::is_lent(block)) return call.forward();
  const HeldCall shown = show_to_later_tools(call, block.begin);
  std::shared_ptr<void> hold;
  if (shown.is_held) hold = {pointer_to(block.begin), free_unless_finalised};
  judge_block(call, block, core::Cause::FreeMem, std::move(hold));
  return shown.result;
}

int allocate_window(const Call &call) {
  const int result = call.forward();
  if (result != MPI_SUCCESS) return result;
  const std::lock_guard guard(windows_lock);
  if (windows == nullptr) windows = new std::vector<WindowMemory>;
  windows->push_back({to_word(*call.get<const MPI_Win *>(Parameter::handle)),
                      Range::of(*call.get<void **>(Parameter::result), call[Parameter::size])});
  return result;
}

void judge_window_memory(const Call &call, Word window) {
  const Range block = take_memory_of(window);
  if (!call.is_nested() && core::is_lent(block))
    judge_block(call, block, core::Cause::FreeWindow, nullptr);
}

} // namespace reqsan::mpi
