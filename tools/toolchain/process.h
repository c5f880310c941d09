// Starts programs, never through a shell. The first word is looked up on PATH. Both functions throw
// std::system_error if it cannot be started.
#pragma once

#include "toolchain/words.h"

#include <string>

namespace reqsan::tools {

/// Replaces this process, so that the exit code, signals and streams are the command's own.
[[noreturn]] void become(Words command);

/// Runs a command with no input, and returns its standard output and standard error together.
std::string capture_output(Words command);

} // namespace reqsan::tools
