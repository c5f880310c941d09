// What all ways of learning that heap memory is released have in common.
#pragma once

#include "core/lifetimes.h"
#include "core/tally.h"
#include "os/library_call.h"
#include "os/process.h"
#include "support/options.h"

namespace reqsan::os {

inline bool tracks_every_block() { return options.heap_bounds && !is_forked_child(); }

/// Inside an MPI call, only annotated operations can be judged.
inline bool may_judge_release() {
  return (LibraryCall::current() == nullptr ||
          core::tally.annotated.load(std::memory_order_relaxed) != 0) &&
         !is_forked_child() && !SpinLock::any_held_by_this_thread();
}

inline void judge_release(core::Death death) {
  death.is_inside_library_call = LibraryCall::current() != nullptr;
  core::judge_death(death);
}

} // namespace reqsan::os
