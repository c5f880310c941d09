#include "core/passed_objects.h"

#include "entry/compiler/passing.h"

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

std::size_t __reqsan_pass_object(const void *address, std::size_t size,
                                 const reqsan::abi::ObjectInfo *info,
                                 const void *argument) noexcept {
  return reqsan::entry::pass_object({address, size, info, argument});
}

void __reqsan_end_passing(std::size_t old_count) noexcept { reqsan::entry::end_passing(old_count); }
