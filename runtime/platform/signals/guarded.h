// For the handler of a fatal signal, whose every step may fault or wait for good.
#pragma once

#include "common/support/function_ref.h"

#include <ctime>

namespace reqsan::os {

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
/// half done, and its locks stay taken. The handler of `signal_number` calls give_up_any_attempt().
bool attempt(int signal_number, int seconds, FunctionRef<void()> work);

/// Returns only if this thread is making no attempt.
void give_up_any_attempt();

} // namespace reqsan::os
