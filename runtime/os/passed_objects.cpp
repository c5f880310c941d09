#include "os/passed_objects.h"

#include "core/bounds.h"
#include "os/process.h"
#include "os/stack_depot.h"
#include "support/keep_errno.h"
#include "support/spin_lock.h"

__thread reqsan::abi::PassedObjects __reqsan_passed_objects;

void __reqsan_forget_passed_objects() noexcept { __reqsan_passed_objects = {}; }

void __reqsan_guard_changed(const void *address, const reqsan::abi::ObjectInfo *info,
                            std::size_t size) noexcept {
  using namespace reqsan;
  if (os::is_forked_child() || SpinLock::any_held_by_this_thread()) return;
  const KeepErrno keep_errno;
  core::report_changed_guard({Range::of(address, size), info}, os::capture_stack(REQSAN_CALLER));
}
