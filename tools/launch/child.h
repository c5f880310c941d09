// A Child is a program that runs as a child of this process. This process receives all signals in
// its place.
#pragma once

#include "common/support/words.h"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <optional>

namespace reqsan::tools {

class Child {
public:
  /// After this constructor, signals wait for next_signal. The child is killed if this process is.
  /// Throws CannotRun if the program cannot be started.
  Child(const std::filesystem::path &file, const Words &command);

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// Returns the status as waitpid gives it, or nothing while the child runs.
  [[nodiscard]] std::optional<int> status() const { return status_; }
  /// Returns whether any child is left, also one that this process has adopted.
  [[nodiscard]] bool has_any_process() const { return has_any_process_; }

  /// Returns a signal that has come for the job. Returns nothing if a child has ended, or the time
  /// is up.
  std::optional<siginfo_t> next_signal(std::chrono::milliseconds patience);

  /// Sends the signal on, unless the child has it already.
  void pass_on(const siginfo_t &signal) const;

private:
  void reap();

  pid_t pid_ = 0;
  std::optional<int> status_;
  bool has_any_process_ = true;
};

/// The terminal signals its whole process group.
bool is_from_terminal(const siginfo_t &signal);

} // namespace reqsan::tools
