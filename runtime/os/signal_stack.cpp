#include "os/signal_stack.h"

#include "support/stack_pool.h"

#include <csignal>
#include <utility>

namespace reqsan::os {
namespace {

// ReqSan needs little of it. But the program's handlers with SA_ONSTACK move here too, from a
// thread's stack of the usual size.
constinit StackPool pool(Address{8} << 20);
constinit thread_local Range own;

} // namespace

void give_signal_stack() {
  stack_t present{};
  if (sigaltstack(nullptr, &present) != 0 || (present.ss_flags & SS_DISABLE) == 0) return;
  own = pool.take();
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
  pool.give_back(std::exchange(own, {}));
}

void disable_signal_stack() {
  const stack_t none{nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
}

} // namespace reqsan::os
