#include "os/signal_stack.h"

#include "support/stacks.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <utility>

#include <sys/resource.h>

namespace reqsan::os {
namespace {

// ReqSan needs little room. But the program's handlers with SA_ONSTACK move here too, so a signal
// stack is as large as its thread's own. A thread that gets none merely loses the report of a stack
// overflow.
constexpr Address kSmallest = Address{64} << 10;
constexpr Address kLargest = Address{64} << 20;
constexpr Address kLargestUnderLimit = Address{8} << 20;
constexpr rlim_t kShareOfLimit = 128;
constexpr int kMostStacks = 1024; // each takes two of the process's mappings, which are limited too

constinit std::atomic<Address> bytes_in_use{0};
constinit std::atomic<int> stacks_in_use{0};
constinit thread_local Range own;

rlim_t address_space_limit() {
  rlimit all{};
  rlimit data{}; // it counts private mappings too
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  return std::min(all.rlim_cur, data.rlim_cur);
}

void uncount(Address size) {
  bytes_in_use -= size;
  --stacks_in_use;
}

/// The first, which is the main thread's, is given under any limit.
Range take_stack(Address thread_size) {
  const rlim_t limit = address_space_limit();
  const Address size = std::clamp((thread_size + kPageSize - 1) / kPageSize * kPageSize, kSmallest,
                                  limit == RLIM_INFINITY ? kLargest : kLargestUnderLimit);
  const int count = ++stacks_in_use;
  const auto bytes = static_cast<rlim_t>(bytes_in_use += size);
  const bool has_room = count == 1 || (count <= kMostStacks && bytes <= limit / kShareOfLimit);
  const Range stack = has_room ? map_stack(size) : Range{};
  if (stack.empty()) uncount(size);
  return stack;
}

} // namespace

void give_signal_stack(Range thread_stack) {
  stack_t present{};
  if (thread_stack.empty() || sigaltstack(nullptr, &present) != 0 ||
      (present.ss_flags & SS_DISABLE) == 0)
    return;
  own = take_stack(thread_stack.size());
  if (own.empty()) return;
  const stack_t stack{pointer_to(own.begin), 0, static_cast<std::size_t>(own.size())};
  sigaltstack(&stack, nullptr);
}

void take_back_signal_stack() {
  stack_t present{};
  if (own.empty() || sigaltstack(nullptr, &present) != 0) return;
  if (address_of(present.ss_sp) == own.begin) {
    if ((present.ss_flags & SS_ONSTACK) != 0) return;
    disable_signal_stack();
  }
  uncount(own.size());
  unmap_stack(std::exchange(own, {}));
}

void disable_signal_stack() {
  const stack_t none{nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
}

} // namespace reqsan::os
