// CHECK states a precondition or an invariant. It is tested only in a build with REQSAN_CHECKS.
#pragma once

namespace reqsan {

#ifdef REQSAN_CHECKS
inline constexpr bool kChecksAreOn = true;
#else
inline constexpr bool kChecksAreOn = false;
#endif

/// Prints the condition and traps, so that the crash report shows the stack.
[[noreturn, gnu::cold]] void fail_check(const char *condition, const char *file, int line);

[[gnu::always_inline]] inline void check(bool holds, const char *condition, const char *file,
                                         int line) {
  if (!holds) fail_check(condition, file, line);
}

} // namespace reqsan

/// The condition must have no side effect. A signal handler may use CHECK.
#define CHECK(condition)                                                                           \
  (::reqsan::kChecksAreOn ? ::reqsan::check((condition), #condition, __FILE__, __LINE__) : void())
