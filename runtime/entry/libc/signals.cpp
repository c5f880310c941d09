// The calls that set the action of a signal, and the stack protector's way to abort.
#include "checks/frames/stack_protector.h"
#include "platform/loader/next_symbol.h"
#include "platform/signals/fatal_signals.h"

REQSAN_EXPORT int sigaction(int number, const struct sigaction *wanted,
                            struct sigaction *old) noexcept {
  return reqsan::change_action(number, wanted, old);
}

REQSAN_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  return reqsan::change_handler(number, handler);
}

// In strict ISO C, signal() stands for this function.
REQSAN_EXPORT sighandler_t __sysv_signal(int number, sighandler_t handler) noexcept {
  return reqsan::change_handler_once(number, handler);
}

REQSAN_EXPORT [[noreturn]] void __stack_chk_fail() noexcept {
  reqsan::frames::explain_changed_canary(REQSAN_CALLER);
  REQSAN_NEXT(__stack_chk_fail)();
  __builtin_unreachable();
}
