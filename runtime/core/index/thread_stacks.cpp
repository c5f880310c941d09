#include "core/index/thread_stacks.h"

#include "base/atomics.h"
#include "base/thread_state.h"
#include "core/index/buffer_index.h"

__thread reqsan::abi::ClearRange __reqsan_clear_range;

namespace reqsan::core {

struct KnownStack {
  // Any thread reads these without the lock, to see whether the stack concerns it.
  std::atomic<Address> begin{0};
  std::atomic<Address> end{0};
  SpinLock lock{LockRank::ThreadStack};
  abi::ClearRange *clear_range = nullptr; // null if this place is free

  [[nodiscard]] Range range() const {
    return {begin.load(std::memory_order_relaxed), end.load(std::memory_order_relaxed)};
  }
  [[nodiscard]] Range clear() const {
    const std::uintptr_t size = std::atomic_ref(clear_range->size).load(std::memory_order_relaxed);
    return Range::of(pointer_to(range().begin), size);
  }
  void clear_up_to(Address limit) const {
    std::atomic_ref(clear_range->size).store(limit - range().begin, std::memory_order_relaxed);
  }
};

namespace {

// More threads than this still get every check, by the slow path.
constexpr std::size_t kMostStacks = 1024;

constinit std::array<KnownStack, kMostStacks> stacks;
constinit std::atomic<std::size_t> stacks_used{0};

[[gnu::noinline]] void widen(KnownStack &stack) {
  const std::lock_guard guard(stack.lock);
  stack.clear_up_to(buffer_index.clear_up_to(stack.range()));
}

[[gnu::noinline]] void exclude(KnownStack &stack, const Footprint &footprint) {
  const std::lock_guard guard(stack.lock);
  if (stack.clear_range == nullptr) return;
  stack.clear_up_to(footprint.first_byte_in(stack.clear()));
}

} // namespace

void adopt_stack(Range stack) {
  abi::ClearRange &clear_range = __reqsan_clear_range;
  for (std::size_t i = 0; i < kMostStacks && this_thread.known_stack == nullptr; ++i) {
    const std::lock_guard guard(stacks[i].lock);
    if (stacks[i].clear_range != nullptr) continue;
    this_thread.known_stack = &stacks[i];
    this_thread.stack = stack;

    clear_range.begin = stack.begin;
    this_thread.known_stack->clear_range = &clear_range;
    this_thread.known_stack->begin.store(stack.begin);
    this_thread.known_stack->end.store(stack.end);
    raise_to(stacks_used, i + 1);
  }
  if (this_thread.known_stack != nullptr) widen(*this_thread.known_stack);
}

void forget_stack() {
  if (this_thread.known_stack == nullptr) return;
  const std::lock_guard guard(this_thread.known_stack->lock);
  this_thread.known_stack->clear_up_to(this_thread.known_stack->range().begin);
  this_thread.known_stack->end.store(0);
  this_thread.known_stack->clear_range = nullptr;
  this_thread.stack = {};
  this_thread.known_stack = nullptr;
}

void disown_stack_after_fork() {
  this_thread.known_stack = nullptr;
  __reqsan_clear_range = {0, UINTPTR_MAX};
}

bool is_on_known_stack(Address byte) {
  return std::ranges::any_of(std::span(stacks).first(stacks_used),
                             [&](const KnownStack &stack) { return stack.range().contains(byte); });
}

bool exclude_from_clear_ranges(const Buffer &buffer) {
  if (this_thread.stack.contains(buffer.hull)) {
    // Only its own thread widens a range, so what is outside now stays outside.
    if (is_in_own_clear_range(buffer.hull.begin))
      exclude(*this_thread.known_stack, buffer.use.footprint);
    return false;
  }
  bool any = false;
  const std::size_t used = stacks_used.load(std::memory_order_relaxed);
  for (KnownStack &stack : std::span(stacks).first(used)) {
    if (!stack.range().overlaps(buffer.hull)) continue;
    exclude(stack, buffer.use.footprint);
    any = true;
  }
  return any;
}

[[gnu::noinline]] void widen_own_clear_range() {
  if (this_thread.known_stack != nullptr && !SpinLock::any_held_by_this_thread())
    widen(*this_thread.known_stack);
}

} // namespace reqsan::core
