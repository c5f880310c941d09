// Delivers reports, one at a time, and ends the job where the options say so. It defines
// core::raise.
#pragma once

#include "report/report.h"

#include <atomic>
#include <string>

namespace reqsan::report {

/// Before MPI is initialised. The rank's file is made now, so that one that is killed leaves a
/// trace.
void start_rank();

/// Writes the summary. True if there has been an error.
bool finish_process();

/// One thread at a time has the turn to word and to publish reports. It may take it again. It is
/// not cancelled meanwhile, although it writes.
class Turn {
public:
  Turn();
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;
  ~Turn();

private:
  int cancel_state_ = 0;
};

// These are for the thread whose turn it is.

/// Fills in the process, prints and stores. False for a warning, for what is suppressed, and for
/// what has been said before.
bool publish(Report report);

std::int64_t errors_so_far();

/// After an error, does what on_error says, or stops in a debugger that is there. It needs little
/// stack, so that it can run right below the program's frames.
void offer_to_debugger();

/// The part of that which on_error=wait asks for.
void wait_if_asked();

/// From now on the process is ending, and whatever else goes wrong is not reported.
void begin_halting();
bool is_halting();

/// A note for the user, such as that something cannot be checked.
void say(const std::string &message);

/// The same, where nothing at all of this process can be checked.
void say_inactive(const std::string &message);

class OneTimeNote {
public:
  explicit constexpr OneTimeNote(const char *message) : message_(message) {}
  void say_once() {
    if (!said_.load(std::memory_order_relaxed) && !said_.exchange(true)) say(message_);
  }

private:
  const char *message_;
  std::atomic<bool> said_{false};
};

} // namespace reqsan::report
