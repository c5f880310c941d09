// Delivers reports, one at a time, and ends the job where the options say so. It defines
// core::raise.
#pragma once

#include <atomic>
#include <string>

namespace reqsan::report {

void start_process();

/// Writes the summary. True if there has been an error.
bool finish_process();

/// A note for the user, such as that something cannot be checked.
void say(const std::string &message);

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
