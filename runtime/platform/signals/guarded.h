// These tools protect the handler of a fatal signal, whose every step may fault or wait for good.
#pragma once

#include "common/support/function_ref.h"

#include <ctime>

namespace reqsan {

/// A Deadline signals its thread if it still exists after `seconds`. With 0, it never does.
class Deadline {
public:
  Deadline(int signal_number, int seconds);
  Deadline(const Deadline &) = delete;
  Deadline &operator=(const Deadline &) = delete;
  ~Deadline();

private:
  timer_t timer_{};
  bool is_set_ = false;
};

/// Returns false if a fault or the deadline cut the work short. Its changes may then be half done,
/// and its locks stay taken. The handler of `signal_number` must call leave_guarded_work().
bool run_guarded(int signal_number, int seconds, FunctionRef<void()> work);

/// Jumps back to the innermost run_guarded() of this thread, and returns only if there is none.
void leave_guarded_work();

} // namespace reqsan
