#include "os/side_stack.h"

#include "support/free_list.h"
#include "support/memory.h"

#include <sys/mman.h>

extern "C" void reqsan_call_on_stack(void *argument, void (*work)(void *), void *stack_top);

// swapcontext would save the registers in the caller's frame and make two system calls. Here the
// way back is in a register that the callee preserves.
asm(R"(
  .pushsection .text
  .globl reqsan_call_on_stack
  .hidden reqsan_call_on_stack
  .type reqsan_call_on_stack, @function
reqsan_call_on_stack:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdx, %rsp
  call *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size reqsan_call_on_stack, . - reqsan_call_on_stack
  .popsection
)");

namespace reqsan::os {
namespace {

constexpr std::size_t kStackSize = std::size_t{8} << 20;

constinit SharedFreeList spare_stacks;

/// Spare stacks are linked by their topmost bytes.
class SideStack {
public:
  SideStack() {
    const std::lock_guard guard(spare_stacks.lock);
    top_ = spare_stacks.first;
    if (top_ != nullptr) {
      spare_stacks.first = top_->next_free;
      return;
    }
    auto *pages = static_cast<std::byte *>(memory::map_pages(kStackSize));
    mprotect(pages, kPageSize, PROT_NONE);
    top_ = reinterpret_cast<FreeItem *>(pages + kStackSize - 16);
  }
  SideStack(const SideStack &) = delete;
  SideStack &operator=(const SideStack &) = delete;
  ~SideStack() {
    const std::lock_guard guard(spare_stacks.lock);
    top_->next_free = spare_stacks.first;
    spare_stacks.first = top_;
  }

  [[nodiscard]] void *top() const { return top_; }

private:
  FreeItem *top_;
};

} // namespace

void run_on_side_stack(void (*work)(void *), void *argument) {
  const SideStack stack;
  reqsan_call_on_stack(argument, work, stack.top());
}

} // namespace reqsan::os
