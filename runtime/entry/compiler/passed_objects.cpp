#include "core/passed_objects.h"

#include "base/spin_lock.h"
#include "common/support/keep_errno.h"
#include "core/bounds.h"
#include "platform/process/process.h"
#include "platform/unwind/stack_depot.h"

void __reqsan_forget_passed_objects() noexcept {
  __reqsan_passed_objects.count = 0;
  for (reqsan::abi::PassedObject &entry : __reqsan_passed_objects.entries) entry.info = nullptr;
}

namespace {

/// Entries past the count are not in use, so they need no copy.
void copy_entries_in_use(const reqsan::abi::PassedObjects &from, reqsan::abi::PassedObjects &to) {
  to.count = from.count;
  for (std::size_t i = 0; i < from.count && i < reqsan::abi::PassedObjects::kEntries; ++i)
    to.entries[i] = from.entries[i];
}

} // namespace

void __reqsan_take_passed_objects(reqsan::abi::PassedObjects *kept) noexcept {
  copy_entries_in_use(__reqsan_passed_objects, *kept);
  if (kept->count != 0) __reqsan_forget_passed_objects();
}

void __reqsan_restore_passed_objects(const reqsan::abi::PassedObjects *kept) noexcept {
  copy_entries_in_use(*kept, __reqsan_passed_objects);
}

void __reqsan_guard_changed(const void *address, const reqsan::abi::ObjectInfo *info,
                            std::size_t size) noexcept {
  using namespace reqsan;
  if (is_forked_child() || SpinLock::any_held_by_this_thread()) return;
  const KeepErrno keep_errno;
  core::report_changed_guard({Range::of(address, size), info}, capture_stack(REQSAN_CALLER));
}
