// For the handler of a fatal signal, whose every step may fault or wait for good.
#pragma once

#include "common/support/function_ref.h"

#include <ctime>

namespace reqsan {

/// Sends this thread a signal if it is still alive after so many seconds; with 0, never.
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

/// False if the work was cut short by a fault or by the deadline. Then what it was changing may be
/// half done, and its locks stay taken. The handler of `signal_number` calls leave_guarded_work().
bool run_guarded(int signal_number, int seconds, FunctionRef<void()> work);

/// Returns only if this thread is not inside run_guarded().
void leave_guarded_work();

} // namespace reqsan
