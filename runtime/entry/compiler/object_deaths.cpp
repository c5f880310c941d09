// Instrumented code enters here when its inline check cannot rule out a pending buffer.
#include "common/support/keep_errno.h"
#include "core/bounds.h"
#include "core/index/thread_stacks.h"
#include "core/lifetimes.h"
#include "platform/process/process.h"
#include "platform/unwind/stack_depot.h"
#include "reqsan/abi.h"

namespace reqsan::entry {
namespace {

const abi::ObjectInfo *info_in(const void *info_plus_death) {
  return pointer_to<const abi::ObjectInfo>(address_of(info_plus_death) & ~Address{abi::kDeathMask});
}

[[gnu::noinline]] void judge(Range bytes, const void *info_plus_death, const void *entry_frame) {
  if (is_forked_child() || !core::has_pending_buffer(bytes)) {
    core::note_needless_check();
    return;
  }
  const KeepErrno keep_errno;
  core::judge_death(
      {.object = {bytes, info_in(info_plus_death)},
       .cause = static_cast<core::Cause>(address_of(info_plus_death) & abi::kDeathMask),
       .stack = capture_stack(MachineFrame::above(entry_frame))});
}

[[gnu::always_inline]] inline void died(Range bytes, const void *info_plus_death,
                                        const void *entry_frame) {
  if (bytes.empty() || !core::buffer_index.may_contain(bytes)) {
    core::note_needless_check();
    return;
  }
  judge(bytes, info_plus_death, entry_frame);
  asm volatile(""); // no tail call: the entry point's frame is still being read
}

void write_guard(Address guard) {
  for (std::size_t offset = 0; offset < abi::kGuardSize; offset += sizeof abi::kGuardWord)
    __builtin_memcpy(pointer_to<std::byte>(guard) + offset, &abi::kGuardWord,
                     sizeof abi::kGuardWord);
}

[[gnu::noinline]] void report_guard(const core::Object &object, const void *entry_frame) {
  if (is_forked_child() || SpinLock::any_held_by_this_thread()) return;
  const KeepErrno keep_errno;
  core::report_changed_guard(object, capture_stack(MachineFrame::above(entry_frame)));
}

/// Makes the checks that a short function makes inline.
[[gnu::always_inline]] inline void check_in_full(const core::Object &object, std::uint32_t death,
                                                 const void *entry_frame) {
  if (object.info->has_guards && !core::guards_are_intact(object)) [[unlikely]]
    report_guard(object, entry_frame);
  if (!core::is_in_own_clear_range(object.bytes.end - 1))
    died(object.bytes, pointer_to(address_of(object.info) + death), entry_frame);
}

} // namespace
} // namespace reqsan::entry

void __reqsan_died(const void *address, const void *info_plus_death) noexcept {
  using namespace reqsan;
  entry::died(Range::of(address, entry::info_in(info_plus_death)->size), info_plus_death,
              __builtin_frame_address(0));
}

void __reqsan_died_sized(const void *address, const void *info_plus_death,
                         std::size_t size) noexcept {
  using namespace reqsan;
  entry::died(Range::of(address, size), info_plus_death, __builtin_frame_address(0));
}

void __reqsan_enter_in_ledger(reqsan::abi::LedgerEntry *ledger, std::uint32_t position,
                              void *address, const reqsan::abi::ObjectInfo *info) noexcept {
  using namespace reqsan;
  ledger[position] = {address, info};
  if (!info->has_guards) return;
  entry::write_guard(address_of(address) - Address{abi::kGuardSize});
  entry::write_guard(address_of(address) + info->size);
}

void __reqsan_died_in_ledger(reqsan::abi::LedgerEntry *ledger, std::uint32_t first,
                             std::uint32_t count, std::uint32_t death) noexcept {
  using namespace reqsan;
  for (std::uint32_t i = first + count; i-- != first;) {
    const abi::ObjectInfo *info = std::exchange(ledger[i].info, nullptr);
    if (info == nullptr) continue;
    entry::check_in_full({Range::of(ledger[i].address, info->size), info}, death,
                         __builtin_frame_address(0));
  }
}

void __reqsan_died_in_list(const reqsan::abi::ListedObject *newest,
                           const reqsan::abi::ListedObject *survivor,
                           std::uint32_t death) noexcept {
  using namespace reqsan;
  for (; newest != survivor; newest = newest->older) {
    entry::check_in_full({Range::of(newest->address, newest->size), newest->info}, death,
                         __builtin_frame_address(0));
  }
}

void __reqsan_guard_changed(const void *address, const reqsan::abi::ObjectInfo *info,
                            std::size_t size) noexcept {
  using namespace reqsan;
  entry::report_guard({Range::of(address, size), info}, __builtin_frame_address(0));
  asm volatile(""); // no tail call, as above
}
