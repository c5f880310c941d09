// Finds and starts the user's program as a shell would.
#pragma once

#include "common/support/words.h"

#include <filesystem>
#include <stdexcept>
#include <string>

namespace reqsan::tools {

/// Carries the exit code that a shell would give.
class CannotRun : public std::runtime_error {
public:
  static constexpr int kNotExecutable = 126;
  static constexpr int kNotFound = 127;

  CannotRun(const std::string &name, const std::string &cause, int code = kNotExecutable)
      : std::runtime_error("cannot run '" + name + "': " + cause + "."), exit_code(code) {}

  int exit_code;
};

/// A name with no slash is looked up on PATH. Throws CannotRun.
std::filesystem::path find_program(const std::string &name);

/// Replaces this process, or returns why it cannot. The first word stays as the user gave it.
std::string try_to_become(const std::filesystem::path &file, Words command);

} // namespace reqsan::tools
