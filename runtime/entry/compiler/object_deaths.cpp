// Instrumented code enters here when its inline check cannot rule out a pending buffer.
#include "common/support/keep_errno.h"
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
  if (!core::buffer_index.may_contain_on_stack(bytes)) {
    core::note_needless_check();
    return;
  }
  judge(bytes, info_plus_death, entry_frame);
  asm volatile(""); // no tail call: the entry point's frame is still being read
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
